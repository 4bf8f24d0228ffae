"""What `solve` says."""
