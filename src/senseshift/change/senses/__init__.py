"""Senses: groups of uses that are found blind to the period, and their shares."""
