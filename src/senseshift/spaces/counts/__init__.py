"""Models that start from co-occurrence counts."""
