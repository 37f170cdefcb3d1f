"""The machinery of a run: errors, folders, checkpoints, workers and compiled kernels."""
