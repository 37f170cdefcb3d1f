"""Options for scoring spaces against judgements of word pairs."""

from dataclasses import dataclass

from senseshift.options.fields import Options, Panel, option
from senseshift.runtime.errors import InputError

DISTANCES = (
    *("cosine", "angular", "euclidean", "normalized-euclidean"),
    *("matching", "jaccard", "dice", "overlap", "kl", "jensen-shannon"),
)
LEARNERS = ("knn", "features")


@dataclass(frozen=True, kw_only=True)
class Relating(Options):
    panel = Panel.SCORING

    distance: str = option("cosine", "How two vectors are compared.", choices=DISTANCES)
    subwords: bool = option(False, "Add character n-grams, which also cover unseen words.")
    learn: str | None = option(
        None, "Learn the distance from the scores, and test on held-out pairs.", choices=LEARNERS
    )
    dim: int | None = option(None, "Reduce the vectors before learning.", minimum=1, maximum=10_000)
    errors: int = option(10, "How many of the worst-ranked pairs to list.", minimum=0)
    seed: int = option(1, "Draws the folds and the random scores.", minimum=0, maximum=2**32 - 1)
    encoding: str = option("utf-8", "The encoding of the pairs' file.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.dim and not self.learn:
            raise InputError("--dim has an effect only with --learn. Use transform on the space.")
        if self.learn and self.distance != "cosine":
            raise InputError("--learn takes the place of --distance. Give one of them.")
