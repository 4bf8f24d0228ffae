"""Two models on the same examples: how the loss changed, and whether that is more than chance."""
