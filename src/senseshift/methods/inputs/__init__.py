"""The user's sources and lists, to periods and a plan."""
