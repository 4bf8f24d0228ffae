"""A file for each command (read, compute, render), and what the commands share."""
