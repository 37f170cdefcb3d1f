"""Finds each word's senses, names them, and estimates their shares."""
