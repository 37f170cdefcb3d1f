"""Opens files and walks folders, within limits."""
