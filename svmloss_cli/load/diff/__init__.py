"""The two inputs of `diff`, as one stream of pairs."""
