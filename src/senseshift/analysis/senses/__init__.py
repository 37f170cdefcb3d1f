"""Encodes the sampled uses, and finds each word's senses in them."""
