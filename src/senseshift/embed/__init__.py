"""A vector for each use: from an encoder, or from the words around it."""
