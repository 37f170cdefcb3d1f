"""The report, live: a local server that the page asks for any word, and that stores labels."""
