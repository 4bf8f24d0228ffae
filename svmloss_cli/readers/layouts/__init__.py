"""Where the table is, in a file that does not mark it, and in typed text."""
