"""Plans a comparison, runs it on an executor, and stores and loads what it found."""
