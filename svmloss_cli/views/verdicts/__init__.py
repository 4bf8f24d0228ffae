"""What is said about a user's numbers, once they have been judged."""
