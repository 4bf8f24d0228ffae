"""A file for each command: load, compute, render. Its name goes in `group.COMMANDS`."""
