"""The questions after a scan: every use of a word, its breakdown, and people's labels."""
