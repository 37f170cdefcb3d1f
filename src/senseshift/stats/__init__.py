"""Tells change from noise. Arrays in and numbers out: nothing here reads or writes a file."""
