"""`senseshift.train`."""

import os
from dataclasses import replace
from typing import Any

from senseshift.api.workspace import workspace
from senseshift.corpus.encoding import encode
from senseshift.corpus.sources import Source, describe_source
from senseshift.errors import collect_notes
from senseshift.options.fields import sort_options
from senseshift.options.reading import Reading
from senseshift.options.running import Running
from senseshift.options.training import Training
from senseshift.spaces.pairs import space_from_pairs
from senseshift.spaces.space import Space
from senseshift.spaces.training import Job, train_spaces, vocabulary
from senseshift.storage import SPACE

GROUPS = (Reading, Training, Running)


def train(corpus: Source, *, output: str | os.PathLike[str] | None = None, **options: Any) -> Space:
    """Make a space from a corpus: a path, a data frame or an iterable of texts.

    The options are those of `senseshift train`, such as `model="cbow"` and `dim=300`. With
    `output`, the space is also saved in that folder. With `design="pairs"`, the corpus is a table
    of pairs, or an iterable of (row, context) or (row, context, amount).
    """
    reading, training, running = sort_options(options, *GROUPS)
    with workspace(running, SPACE, output) as (work, workers), collect_notes() as notes:
        if training.design == "pairs":
            advance = workers.stage("Counting pairs", 1)
            space = space_from_pairs(corpus, training.settled(), reading, advance)
        else:
            part = encode([corpus], work / "corpus", reading, workers).whole()
            training = default_training(training, part.token_count)
            job = Job(part, vocabulary(part, training.min_count), training, reading)
            (space,) = train_spaces([job], workers)
    record = {**space.record, "inputs": [describe_source(corpus)], "warnings": notes}
    space = replace(space, record=record)
    if output is not None:
        space.save(output)
    return space


def default_training(training: Training, tokens: int) -> Training:
    if training.model == "counts":
        # A handful of counts makes a poor vector: ask for more where there is text to spare.
        return training.with_defaults(min_count=5 if tokens < 1_000_000 else 10)
    return training.with_defaults(
        dim=100, min_count=5, epochs=10 if training.model == "glove" else 5
    )
