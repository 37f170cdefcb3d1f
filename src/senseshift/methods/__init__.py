"""A module for each way to measure change."""
