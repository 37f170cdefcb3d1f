"""Pages and figures from a stored result."""
