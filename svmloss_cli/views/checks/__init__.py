"""What the checks of a user's numbers say."""
