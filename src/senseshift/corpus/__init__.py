"""Documents to an encoded corpus: flat arrays of tokens, which are made once."""
