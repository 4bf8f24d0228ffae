"""From files and typed text to batches.

Each format opens as a `Table`. What its columns mean (`columns`), what its classes are called
(`classes`) and where its labels come from (`labels`) is decided once, for all formats.
"""
