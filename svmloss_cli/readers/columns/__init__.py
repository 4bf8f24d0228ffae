"""What each column is for: first by its name, then checked against the data."""
