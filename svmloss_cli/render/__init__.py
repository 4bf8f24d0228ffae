"""A file for each output format. These lay numbers out; they never compute them."""
