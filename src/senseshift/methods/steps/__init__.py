"""The steps that the methods `senses` and `usage` are composed of."""
