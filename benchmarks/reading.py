"""Speed of reading raw text and vector files, beside gensim's."""

import json
import logging
import lzma
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from common import WIKIPEDIA, encoded, process, run_parts, table
from gensim.models import KeyedVectors, Word2Vec
from gensim.utils import simple_preprocess

import senseshift

HEADERS = ["Reader", "Seconds", "CPU seconds", "Ratio", "CPU ratio"]


def measure(function, repeats):
    """The function's result, and the wall and CPU seconds of its fastest run."""
    runs = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        result = function()
        runs.append((time.perf_counter() - wall, time.process_time() - cpu))
    return result, min(runs)


def beside(peer, name, own):
    return [name, *own, peer[0] / own[0], peer[1] / own[1]]


def unpacked(data, folder, copies=1):
    path, content = Path(folder) / "texts.jsonl", lzma.decompress((data / WIKIPEDIA).read_bytes())
    with path.open("wb") as stream:
        stream.writelines([content] * copies)
    return path


def text(data):
    """From an unpacked JSONL file to numbered words. gensim keeps no tokens; senseshift all."""
    with TemporaryDirectory() as folder:
        path = unpacked(data, folder)

        def gensim():
            model = Word2Vec(min_count=5)
            with path.open(encoding="utf-8") as lines:
                model.build_vocab(simple_preprocess(json.loads(line)["text"]) for line in lines)
            return model.corpus_total_words

        def own():
            with encoded(path) as corpus:
                return len(corpus.tokens)

        with encoded(["Compiles the kernels."]):
            pass
        (theirs, peer), (ours, seconds) = measure(gensim, 5), measure(own, 5)
    rows = [
        [*beside(peer, "gensim simple_preprocess and build_vocab", peer), theirs],
        [*beside(peer, "senseshift", seconds), ours],
    ]
    table("Raw Wikipedia text to an encoded corpus", [*HEADERS, "Tokens"], rows)


def formats(data):
    """The same tokens as prose, with and without cleaning, and with a line for each."""
    logging.disable()
    with TemporaryDirectory() as folder:
        prose, rows = unpacked(data, folder), []
        with encoded(prose) as corpus:
            conllu, vertical = (
                annotated(corpus, Path(folder, f"a.{s}")) for s in ("conllu", "vrt")
            )
        cases = {
            "Prose, `--no-cleaning`": (prose, {"no_cleaning": True}),
            "Prose": (prose, {}),
            "CoNLL-U": (conllu, {}),
            "CoNLL-U, lemmas and tags": (conllu, {"layer": "lemma", "pos": True}),
            "Vertical": (vertical, {}),
        }
        for name, (path, options) in cases.items():

            def read(path=path, options=options):
                with encoded(path, **options) as corpus:
                    return len(corpus.tokens)

            tokens, (wall, _) = measure(read, 4)
            rows.append([name, round(path.stat().st_size / 1e6), tokens / wall / 1e6])
    rows = [[*row, row[2] / rows[0][2]] for row in rows]
    table("Formats", ["Input", "MB", "Million tokens a second", "Ratio"], rows)


def annotated(corpus, path):
    """With made-up annotation of the usual length."""
    words, places = pl.Series(corpus.words).gather(corpus.tokens), np.arange(len(corpus.tokens))
    sentences = corpus.sentences_at(places)
    tokens = pl.DataFrame(
        {"w": words, "n": places - corpus.sentence_starts[sentences] + 1, "s": sentences}
    )
    opens, first = pl.lit(pl.Series(np.isin(places, corpus.document_starts))), pl.col("n") == 1
    if path.suffix == ".conllu":
        line = pl.format("{}\t{}\t{}\tNOUN\tNN\tNumber=Sing\t1\tnsubj\t_\t_", "n", "w", "w")
        document, sentence = "\n# newdoc\n", pl.format("# sent_id = {}\n", "s")
        gap = (
            pl.when(opens)
            .then(pl.lit(document))
            .when(first)
            .then(pl.lit("\n"))
            .otherwise(pl.lit(""))
        )
    else:
        line, sentence = pl.format("{}\t{}\tNN", "w", "w"), pl.lit("<s>\n")
        gap = (
            pl.when(opens)
            .then(pl.lit("</s>\n<text>\n"))
            .when(first)
            .then(pl.lit("</s>\n"))
            .otherwise(pl.lit(""))
        )
    text = gap + pl.when(first).then(sentence).otherwise(pl.lit("")) + line
    tokens.select(text).write_csv(path, include_header=False, quote_style="never")
    return path


def memory(data):
    """The same text once and several times over, so that only the number of tokens grows."""
    script = "import common, sys\nwith common.encoded(sys.argv[1]) as c: print(len(c.tokens))"
    env, rows = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}, []
    for copies in (2, 10):
        with TemporaryDirectory() as folder:
            tokens, seconds, peak = process("-c", script, unpacked(data, folder, copies), env=env)
        rows.append([int(tokens), seconds, peak])
    table("Memory while encoding", ["Tokens", "Seconds", "Peak GB"], rows)


def vectors(data):
    """Random vectors with six decimals, as word2vec's own tool writes them."""
    rows, dim = 200_000, 300
    matrix = np.random.default_rng(0).standard_normal((rows, dim), np.float32) / 4
    with TemporaryDirectory() as folder:
        path = Path(folder) / "vectors.vec"
        with path.open("wb") as stream:
            stream.write(b"%d %d\n" % (rows, dim))
            frame = pl.DataFrame(matrix).insert_column(0, pl.Series([f"w{n}" for n in range(rows)]))
            frame.write_csv(stream, separator=" ", include_header=False, float_precision=6)
        theirs, peer = measure(lambda: KeyedVectors.load_word2vec_format(str(path)), 1)
        ours, seconds = measure(lambda: senseshift.load(path), 1)
    assert ours.words == theirs.index_to_key
    assert np.array_equal(ours.matrix, theirs.vectors)
    results = [
        beside(peer, "gensim load_word2vec_format", peer),
        beside(peer, "senseshift", seconds),
    ]
    table(f"A text file of {rows:,} vectors in {dim} dimensions", HEADERS, results)


if __name__ == "__main__":
    run_parts(__doc__, text, formats, memory, vectors)
