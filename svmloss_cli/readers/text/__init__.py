"""From text to rows of cells: blocks, separators, JSON values and typed numbers."""
