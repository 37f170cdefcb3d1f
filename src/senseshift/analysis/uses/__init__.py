"""For methods that test a word's uses."""
