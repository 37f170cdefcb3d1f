"""Users' files to documents, and their text to words."""
