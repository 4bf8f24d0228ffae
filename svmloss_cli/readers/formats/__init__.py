"""The file formats. Each is a module with a `parse` function, and a line in `catalog.FORMATS`."""
