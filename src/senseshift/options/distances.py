"""The names of the distances, for the command line to show without loading them."""

DISTANCES = (
    "cosine",
    "angular",
    "euclidean",
    "normalized-euclidean",
    "matching",
    "jaccard",
    "dice",
    "overlap",
    "kl",
    "jensen-shannon",
)
