"""A rendered clip that ships with the package, and a run on it."""
