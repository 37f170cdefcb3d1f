"""How often the interval of `effect` holds the true value, on real uses with a known answer.

All the documents that use a frequent word are one period's population. The other period's is a
mixture of them with those of a second word. The effect between the populations is the truth, and
samples of documents are drawn from both.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import WIKIPEDIA, encoded, run_parts, table

from senseshift.analysis.uses.units import make_units
from senseshift.analysis.uses.use_vectors import find_uses, measure_drift
from senseshift.analysis.vectors.models import train_averaged
from senseshift.change.inference.effects import SHORTEST, effects, lengthened, moments
from senseshift.change.inference.samples import Sample
from senseshift.evaluation.simulation import split_at_random
from senseshift.options.reading import Reading
from senseshift.options.training import Training
from senseshift.runtime.checkpoints import Runtime
from senseshift.runtime.workers import local_workers
from senseshift.spaces.training import Job, vocabulary

SIZES = ((4, 4), (10, 10), (30, 30), (100, 100), (100, 10), (500, 500))
SHARES = (0, 0.25, 0.5, 1)


def populations(data, random):
    with (
        encoded(data / WIKIPEDIA) as corpus,
        TemporaryDirectory() as work,
        local_workers() as workers,
    ):
        whole, runtime = corpus.whole(), Runtime(Path(work), workers)
        job = Job(whole, vocabulary(whole, 10), Training(dim=112, epochs=3), Reading())
        (pooled,) = train_averaged([job], 1, runtime)
        parts = split_at_random(corpus, (1, 1), random)
        units, _ = make_units(parts, None, None)
        usage = find_uses(parts, pooled.words[:3000], units, pooled, 10, 2000, runtime)
        drift = measure_drift(usage, np.arange(3000), workers)
        return [usage.sample(word).without(drift) for word in random.permutation(3000)[:600]]


def covered(own, other, share, sizes, floor, random):
    means, weights = np.vstack([own.means, other.means]), np.hstack([own.weights, other.weights])
    is_own = np.arange(len(weights)) < len(own.weights)
    chances = [np.where(is_own, (1 - s) / is_own.sum(), s / (~is_own).sum()) for s in (0, share)]
    a, b = (np.average(means, axis=0, weights=chance * weights) for chance in chances)
    truth = (a - b) @ (a - b) / max(a @ a + b @ b, floor)
    rows = np.hstack(
        [random.choice(len(weights), n, p=c) for n, c in zip(sizes, chances, strict=True)]
    )
    sides = np.repeat([0, 1], sizes)
    sample = Sample(means[rows], weights[rows], sides, sides * 0)
    found = effects(lengthened(moments(sample, sides), floor))
    return found.low <= truth <= found.high


def coverage(data):
    random = np.random.default_rng(1)
    words = populations(data, random)
    pairs = list(zip(words[::2], words[1::2], strict=True)) * 3
    centres = np.array([np.average(w.means, axis=0, weights=w.weights) for w in words])
    floor = SHORTEST * np.median(2 * np.square(centres).sum(axis=1))
    rows = [
        ["{} and {}".format(*sizes)]
        + [np.mean([covered(*p, share, sizes, floor, random) for p in pairs]) for share in SHARES]
        for sizes in SIZES
    ]
    table(
        "Coverage of the 95% interval", ["Documents", *(f"{s:.0%} changed" for s in SHARES)], rows
    )


if __name__ == "__main__":
    run_parts(__doc__, coverage)
