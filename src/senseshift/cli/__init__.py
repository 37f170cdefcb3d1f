"""One thin function for each command. Heavy libraries are imported inside the functions."""
