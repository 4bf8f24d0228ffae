"""Several files as one stream of batches."""
