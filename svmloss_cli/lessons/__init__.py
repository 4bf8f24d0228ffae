"""The lessons of `svmloss demo`. Every number in them comes from the code of the commands."""
