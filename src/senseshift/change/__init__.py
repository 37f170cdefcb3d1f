"""Arrays to numbers per word. Nothing here reads or writes a file."""
