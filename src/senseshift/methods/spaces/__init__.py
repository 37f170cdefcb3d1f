"""For methods that give each word a vector in each period: training, aligning, voting."""
