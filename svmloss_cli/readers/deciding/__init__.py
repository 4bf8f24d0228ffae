"""How a table is read. `weighing.py` is the place to start."""
