"""What can be done to a matrix, whatever made it."""
