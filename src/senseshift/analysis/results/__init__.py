"""What a run found, and its files."""
