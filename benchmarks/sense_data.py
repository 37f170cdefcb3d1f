"""The corpora that `senses.py` measures on, each as parts and the options to compare them with."""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import WIKIPEDIA, encoded, semeval, within

from senseshift.cli.compare import DEMO_PERIODS, addresses
from senseshift.corpus.periods import divide
from senseshift.evaluation.simulation import Plant, plant, split_at_random
from senseshift.options.reading import Division

CODES = {"english": "en", "german": "de", "latin": "la", "swedish": "sv"}
GRAPHS = "usage-graphs/dwug_en"
PLANTED_TOKENS = 1_200_000


@contextmanager
def masc(data):
    with encoded(data / "masc/corpus.jsonl.xz") as corpus:
        parts = divide(corpus, Division(by="side", groups="formal,informal"), [])
        yield parts, {"targets": data / "masc/targets.txt", "language": "en"}


@contextmanager
def graphs(data):
    words = sorted(path.stem for path in (data / GRAPHS / "clusters").iterdir())
    with encoded(data / GRAPHS) as corpus:
        parts = divide(corpus, Division(by="grouping", groups="1,2"), [])
        yield parts, {"targets": words, "language": "en"}


@contextmanager
def judged(data, language):
    """Only the targets are read: their figures are those that a whole run would give."""
    sources, options, _ = semeval(data, language)
    with encoded(*sources, pretokenized=True) as corpus:
        parts = divide(corpus, Division.from_record(options), ["1", "2"])
        yield parts, options | {"only_targets": True, "language": CODES[language]}


@contextmanager
def planted(data):
    """Random halves of some articles. In one, the 40 targets take over other words' uses."""
    random = np.random.default_rng(1)
    with encoded(data / WIKIPEDIA) as corpus, TemporaryDirectory() as folder:
        order = random.permutation(corpus.document_count)
        some = order[np.cumsum(np.diff(corpus.document_starts)[order]) < PLANTED_TOKENS]
        parts = within(split_at_random(corpus, (1, 1), random), some)
        first, second = (part.counts for part in parts)
        fit = (first + second >= 150) & (first + second <= 600) & (np.minimum(first, second) >= 20)
        pairs = random.permutation(np.flatnonzero(fit))[:80].reshape(40, 2).tolist()
        plants = [Plant(word, donor, second[donor]) for word, donor in pairs]
        options = {"targets": [corpus.words[word] for word, _ in pairs], "language": "en"}
        yield plant(parts, [[], plants], Path(folder, "copy"), random), options


@contextmanager
def demo(data):
    with encoded(addresses()) as corpus:
        yield divide(corpus, Division(by="year", periods=DEMO_PERIODS), []), {"language": "en"}
