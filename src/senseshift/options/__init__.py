"""Settings, each declared once for both the command line and Python. Loads no heavy library."""
