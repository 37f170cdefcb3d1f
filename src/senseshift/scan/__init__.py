"""A whole run: a method's scores, then the ranking, its flags and its evidence."""
