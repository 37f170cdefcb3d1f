"""Options for making a space."""

from dataclasses import dataclass

from senseshift.options.fields import Options, option

MODELS = ("skipgram", "cbow")


@dataclass(frozen=True, kw_only=True)
class Training(Options):
    model: str = option("skipgram", "How words become vectors.", choices=MODELS)
    dim: int | None = option(None, "Dimensions of a vector.", minimum=1, maximum=10_000)
    window: int = option(10, "Context words on each side.", minimum=1, maximum=1_000)
    negative: int = option(5, "Negative samples for each word.", minimum=1, maximum=1_000)
    min_count: int | None = option(None, "Leave out words with fewer uses.", minimum=1)
    epochs: int | None = option(None, "Passes over the corpus.", minimum=1)
    sample: float = option(
        0.001, "Thin out words above this frequency; 0 keeps all.", minimum=0.0, maximum=1
    )
    seed: int = option(1, "The same seed gives the same result.", minimum=0, maximum=2**32 - 1)
    lock_free: bool = option(
        False, "Put every core on one model. Faster for one model, but not repeatable."
    )
