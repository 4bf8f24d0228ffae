"""The names of columns, and the roles that columns can have."""
