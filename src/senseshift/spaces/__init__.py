"""A corpus to a space: trainers, vector files and neighbours."""
