"""Pretrained transformers."""
