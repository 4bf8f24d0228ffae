"""What `diff` says."""
