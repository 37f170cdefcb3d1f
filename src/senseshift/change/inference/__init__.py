"""Tells change from noise: permutation tests, effects and their intervals."""
