"""What users hold: the public functions and the result object."""
