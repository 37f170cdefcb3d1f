"""Vectors to senses, which are found blind to the period, and their names."""
