"""Whatever a user gives as a corpus, to its documents with their metadata."""
