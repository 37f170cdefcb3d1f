"""Count spaces on the Wikipedia sample: speed beside SciPy, memory, and the default's quality."""

import time
import tracemalloc
from tempfile import TemporaryDirectory

import numpy as np
from common import WIKIPEDIA, encoded, flags, process, run_parts, table, timed
from judgements import report
from scipy import sparse

import senseshift
from senseshift.corpus.encoded import Part
from senseshift.runtime.workers import ignore
from senseshift.spaces.counts.cooccurrence import count_windows
from senseshift.spaces.jobs import vocabulary

WINDOW = 10


def ours(part, word_ids):
    return count_windows(part, word_ids, WINDOW, "flat", ignore)


def coo_per_offset(part, word_ids):
    """One COO array for each distance to the right; the left comes free, by symmetry."""
    corpus, size = part.corpus, len(word_ids)
    rows_of = np.full(len(corpus.words), -1, np.int32)
    rows_of[word_ids] = np.arange(size)
    rows, lengths = rows_of[corpus.tokens], np.diff(corpus.sentence_starts)
    sentences = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    total = sparse.csr_array((size, size), dtype=np.float32)
    for offset in range(1, WINDOW + 1):
        left, right = rows[:-offset], rows[offset:]
        kept = (sentences[:-offset] == sentences[offset:]) & (left >= 0) & (right >= 0)
        ones = np.ones(kept.sum(), np.float32)
        total += sparse.coo_array((ones, (left[kept], right[kept])), (size, size)).tocsr()
    return total + total.T


def peak_megabytes(function, *arguments):
    tracemalloc.start()
    function(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def speed(data):
    with encoded(data / WIKIPEDIA) as corpus:
        part, rows = corpus.whole(), []
        word_ids, counters = vocabulary(part, 5), {"SciPy": coo_per_offset, "senseshift": ours}
        assert not (ours(part, word_ids) != coo_per_offset(part, word_ids)).nnz
        runs = [
            [timed(f, part, word_ids, clock=time.process_time)[1] for f in counters.values()]
            for _ in range(3)
        ]
        best = np.min(runs, axis=0)
        for (name, counter), seconds in zip(counters.items(), best, strict=True):
            rows.append([name, seconds, best[0] / seconds, peak_megabytes(counter, part, word_ids)])
    table("Counting, best of three by CPU time", ["Counter", "Seconds", "Ratio", "Peak MB"], rows)


def memory(data):
    """The same text with more cells, and then more text with the same cells."""
    with encoded(*[data / WIKIPEDIA] * 6) as corpus:
        rows = []
        for copies, min_count in ((1, 500), (1, 50), (1, 5), (4, 5), (6, 5)):
            part = Part(corpus, "copies", np.arange(corpus.source_starts[copies]))
            word_ids = vocabulary(part, copies * min_count)
            if copies == 1:
                cells = ours(part, word_ids).nnz
            peak = peak_megabytes(ours, part, word_ids)
            rows.append([part.token_count, len(word_ids), cells, 8e-6 * cells, peak])
    table("Memory of counting", ["Tokens", "Words", "Cells", "Matrix MB", "Peak MB"], rows)


def command(data):
    """The whole command: at its defaults, and with vocabularies of up to 100,000 words and more."""
    rows, spaces = [], []
    for more in ({}, {"min_count": 5}, {"min_count": 2}):
        options = {"model": "counts", "weighting": "ppmi", "dim": 300} | more
        with TemporaryDirectory() as folder:
            arguments = ["train", data / WIKIPEDIA, *flags(options), "-o", folder]
            _, seconds, gigabytes = process("-m", "senseshift", *arguments)
            spaces.append(senseshift.load(folder))
        rows.append([" ".join(flags(more)) or "defaults", len(spaces[-1]), seconds, gigabytes])
    keys = ["spearman", "scored", "shared_spearman"]
    rows = [
        [*row, *map(men.get, keys)]
        for row, men in zip(rows, report(spaces, data, "MEN"), strict=True)
    ]
    table("PPMI and LSA on MEN", ["Options", "Words", "Seconds", "Peak GB", *keys], rows)


if __name__ == "__main__":
    run_parts(__doc__, speed, memory, command)
