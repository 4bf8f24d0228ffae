"""The mathematics, on NumPy arrays. Nothing here reads, prints, or knows of Click or Rich."""
