"""Finding the W and b that minimise the loss; docs/training.md describes the method."""
