"""What the user asked for, as data. Loads no heavy library."""
