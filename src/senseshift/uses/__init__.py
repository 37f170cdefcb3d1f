"""The table of uses, its sampler, and the units that count as independent."""
