"""Texts to sentences and words."""
