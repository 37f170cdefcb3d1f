"""The trainer beside gensim's on the Wikipedia sample: speed on one core, and quality."""

import time
from dataclasses import replace

from common import (
    WIKIPEDIA,
    encoded,
    flags,
    process,
    run_parts,
    sgemm_rate,
    table,
    timed,
    write_sentences,
)
from gensim.models import Word2Vec
from judgements import PAIRS, quality
from threadpoolctl import threadpool_limits

from senseshift import Space, load
from senseshift.options.reading import Reading
from senseshift.options.training import Training
from senseshift.runtime.workers import ignore
from senseshift.spaces.jobs import Job, vocabulary
from senseshift.spaces.word2vec import steps
from senseshift.spaces.word2vec.trainer import cut_pieces

TRAINING = Training(dim=300, window=10, negative=5, min_count=10, epochs=5)


def ours(part, model, threads=1, clock=time.perf_counter):
    job = Job(part, vocabulary(part, 10), replace(TRAINING, model=model), Reading())
    replace(job, training=replace(job.training, dim=1, epochs=1)).run(1, ignore)  # compiles
    return timed(job.run, threads, ignore, clock=clock)


def gensim(path, model):
    peer = Word2Vec(
        vector_size=300, window=10, negative=5, min_count=10, sg=model == "skipgram", workers=1
    )
    peer.build_vocab(corpus_file=str(path))
    _, seconds = timed(
        peer.train,
        corpus_file=str(path),
        total_words=peer.corpus_total_words,
        epochs=5,
        clock=time.process_time,
    )
    return Space(peer.wv.index_to_key, peer.wv.vectors), seconds


def skipgram_gigaflop(part):
    """Three products of a step's rows with its eight targets, without padding, over all epochs."""
    sampler = steps.make_sampler(vocabulary(part, 10), part.counts, TRAINING)
    drawn, corpus = steps.empty_steps(part.token_count, sampler), part.corpus
    count = steps.draw_steps(
        corpus.tokens, corpus.sentence_starts, cut_pieces(part), sampler, 1, drawn
    )
    rows = int((drawn.bounds[:count, steps.END] - drawn.bounds[:count, steps.FIRST]).sum())
    return TRAINING.epochs * rows * steps.TILE * TRAINING.dim * 6 / 1e9


def one_core(data):
    with encoded(data / WIKIPEDIA) as corpus, threadpool_limits(1):
        part, path, rows = corpus.whole(), corpus.folder / "sentences.txt", []
        write_sentences(corpus, path)
        tokens = TRAINING.epochs * part.token_count
        for model in ("cbow", "skipgram"):
            (space, seconds), (peer, peer_seconds) = (
                ours(part, model, clock=time.process_time),
                gensim(path, model),
            )
            rows.append([f"{model}, gensim", tokens / peer_seconds, 1.0, *quality(peer, data)])
            rows.append(
                [
                    f"{model}, senseshift",
                    tokens / seconds,
                    peer_seconds / seconds,
                    *quality(space, data),
                ]
            )
        table("One core, by CPU time", ["Trainer", "Tokens/s", "Ratio", *PAIRS], rows)
        rate, peak = skipgram_gigaflop(part) / seconds, sgemm_rate()
        table("Skip-gram's arithmetic", ["GFLOP/s", "sgemm", "Share"], [[rate, peak, rate / peak]])


PEER = """
import sys
from gensim.models import Word2Vec
model = Word2Vec(corpus_file=sys.argv[1], vector_size=300, window=10, min_count=10, sg=1, workers=1)
model.wv.save_word2vec_format(sys.argv[2], binary=True)
"""


def whole_process(data):
    """Skip-gram on one core, from a file of sentences to saved vectors."""
    options = {"dim": 300, "min_count": 10, "threads": 1, "pretokenized": True}
    with encoded(data / WIKIPEDIA) as corpus:
        path, own, peers = (corpus.folder / name for name in ("sentences.txt", "own", "peer.bin"))
        write_sentences(corpus, path)
        command = "-m", "senseshift", "train", path, "-o", own
        process(*command, *flags(options | {"dim": 1, "epochs": 1}))  # compiles
        seconds, peer = process(*command, *flags(options))[1], process("-c", PEER, path, peers)[1]
        rows = [
            ["gensim", peer, 1.0, *quality(load(peers), data)],
            ["senseshift", seconds, peer / seconds, *quality(load(own), data)],
        ]
    table("Skip-gram, as a whole process", ["Trainer", "Seconds", "Ratio", *PAIRS], rows)


def lock_free(data):
    with encoded(data / WIKIPEDIA) as corpus:
        part, rows = corpus.whole(), []
        for model in ("skipgram", "cbow"):
            runs = [(ours(part, model, 1), ours(part, model, 2)) for _ in range(2)]
            one, two = (min(run[side][1] for run in runs) for side in (0, 1))
            rows.append([model, one, two, one / two, *quality(runs[0][1][0], data)])
    table("Lock-free, best of two", ["Model", "One core, s", "Two cores, s", "Ratio", *PAIRS], rows)


if __name__ == "__main__":
    run_parts(__doc__, one_core, whole_process, lock_free)
