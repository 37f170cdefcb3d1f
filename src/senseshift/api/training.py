"""`senseshift.train`."""

import os
from dataclasses import replace
from functools import partial
from typing import Any

from senseshift.analysis.reading import read_corpus
from senseshift.api.workspace import workspace
from senseshift.checkpoints import Checkpoint, forget
from senseshift.corpus.layouts import implied_reading
from senseshift.corpus.sources import Source, describe_source
from senseshift.errors import InputError, collect_notes
from senseshift.options.encoder import Pooling
from senseshift.options.fields import sort_options
from senseshift.options.reading import Reading
from senseshift.options.running import Running
from senseshift.options.training import Training
from senseshift.spaces.pairs import space_from_pairs
from senseshift.spaces.space import Space
from senseshift.spaces.training import Job, vocabulary
from senseshift.storage import SPACE
from senseshift.workers import Workers, local_workers

GROUPS = (Reading, Training, Pooling, Running)


def train(corpus: Source, *, output: str | os.PathLike[str] | None = None, **options: Any) -> Space:
    """Make a space from a corpus: a path, a data frame or an iterable of texts.

    The options are those of `senseshift train`, such as `model="cbow"` and `dim=300`. With
    `output`, the space is also saved in that folder. With `design="pairs"`, the corpus is a table
    of pairs, or an iterable of (row, context) or (row, context, amount).
    """
    reading, training, pooling, running = sort_options(options, *GROUPS)
    reading = implied_reading([corpus], reading)
    if (training.model == "transformer") != bool(pooling.encoder):
        raise InputError(
            "--model transformer and --encoder go together, as in --model transformer "
            "--encoder FacebookAI/xlm-roberta-base"
        )
    with workspace(running, SPACE, output, [corpus]) as (work, workers), collect_notes() as notes:
        training.note_unused()
        inputs = [describe_source(corpus)]
        if training.design == "pairs":
            advance = workers.stage("Counting pairs", 1)
            space = space_from_pairs(corpus, training.settled(), reading, advance)
        else:
            encoded, checkpoint = read_corpus([corpus], inputs, reading, work, workers)
            part = encoded.whole()
            training = default_training(training, part.token_count)
            job = Job(part, vocabulary(part, training.min_count), training, reading)
            # One model trains on one machine, so a cluster only tokenises.
            with local_workers(running.threads, running.progress) as here:
                space = (
                    _pooled(job, pooling, checkpoint, here)
                    if pooling.encoder
                    else _trained(job, here)
                )
        space = replace(space, record={**space.record, "inputs": inputs, "warnings": notes})
        if output is not None:
            space.save(output)
            # The space is the finished model, and only an encoder's vectors are dear to make again.
            forget(work, "corpus", "uses")
    return space


def default_training(training: Training, tokens: int) -> Training:
    if training.model == "counts":
        # A handful of counts makes a poor vector: ask for more where there is text to spare.
        return training.with_defaults(min_count=5 if tokens < 1_000_000 else 10)
    if training.model == "transformer":
        if training.dim:
            raise InputError("An encoder has its own dimensions: leave out --dim.")
        return training.with_defaults(min_count=5)
    epochs = 10 if training.model == "glove" else 5
    return training.with_defaults(dim=100, min_count=5, epochs=epochs)


def _trained(job: Job, workers: Workers) -> Space:
    threads = workers.count if job.training.lock_free else 1
    (space,) = workers.run(
        [partial(job.run, threads, workers.stage("Training", job.part.token_count))]
    )
    return space


def _pooled(job: Job, pooling: Pooling, after: Checkpoint, workers: Workers) -> Space:
    from senseshift.spaces.encoder import Embedder
    from senseshift.spaces.pooling import pooled_vectors

    embedder = Embedder(pooling)
    space = job.space(
        pooled_vectors(job.part, job.word_ids, embedder, pooling, job.training.seed, after, workers)
    )
    settings = space.record["settings"] | pooling.record() | embedder.record()
    return replace(space, record={**space.record, "settings": settings})
