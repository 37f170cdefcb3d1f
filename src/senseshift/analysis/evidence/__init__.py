"""What a reader needs to judge a word: its uses, collocates and senses."""
