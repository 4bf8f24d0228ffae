"""Features that are not a plain table of numbers: sparse ones, categories and gaps."""
