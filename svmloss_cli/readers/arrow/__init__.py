"""The quick parsers, through PyArrow. Each may decline a block, and none words an error."""
