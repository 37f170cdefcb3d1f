"""Terms of several words, which become one word of the corpus."""
