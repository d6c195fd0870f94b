"""Finding faces, their landmarks and their identities over time."""
