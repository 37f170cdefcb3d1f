"""XLM-R base as an encoder: ranking and speed; and static vectors pooled from BERT."""

import logging
import time

import numpy as np
import polars as pl
import torch
import transformers
from common import LANGUAGES, WIKIPEDIA, encoded, run_parts, semeval, sgemm_rate, table, timed
from judgements import PAIRS, quality

import senseshift
from senseshift.change.contextual import CONTEXTUAL
from senseshift.corpus.passages import passage_starts, read_passages
from senseshift.evaluation.gold import read_gold
from senseshift.evaluation.metrics import spearman
from senseshift.evaluation.wordpairs import read_pairs
from senseshift.options.encoder import Pooling, Pretrained, SenseEncoder
from senseshift.options.reading import Reading
from senseshift.runtime.checkpoints import Runtime
from senseshift.runtime.workers import ignore, local_workers
from senseshift.spaces.algebra.nearest import unit_rows
from senseshift.spaces.encoders.encoder import Encoder, shown
from senseshift.spaces.encoders.pooling import pooled_vectors
from senseshift.spaces.training import vocabulary

MODEL = "FacebookAI/xlm-roberta-base"
BERT = "google-bert/bert-base-uncased"


def ranking(data):
    random, columns = np.random.default_rng(0), ["score", *CONTEXTUAL, "encoder_score"]
    cells = {name: [] for name in columns}
    for language in LANGUAGES:
        sources, options, files = semeval(data, language)
        result = senseshift.compare(*sources, **options, encoder=MODEL)
        gold = read_gold(files["graded"], None, Reading(pretokenized=True)).graded
        rows = result.table.filter(pl.col("word").is_in(list(gold)))
        truth, size = np.array([gold[word] for word in rows["word"]]), len(rows)
        draws = np.vstack([np.arange(size), random.integers(size, size=(2000, size))])
        for name in columns:
            cells[name].append(spearman(rows[name].to_numpy()[draws], truth[draws]))
    rows = []
    for name, found in cells.items():
        gain = np.mean(found, axis=0) - np.mean(cells["score"], axis=0)
        interval = "{:+.3f} ({:+.3f} to {:+.3f})".format(
            gain[0], *np.quantile(gain[1:], [0.025, 0.975])
        )
        rows.append([f"`{name}`", *(rho[0] for rho in found), np.mean(found, axis=0)[0], interval])
    table("Spearman", ["Column", *map(str.title, LANGUAGES), "Mean", "Gain (95%)"], rows)


def plain_loop(model, tokenizer, uses, layer):
    vectors = []
    for start in range(0, len(uses), 32):
        texts = [shown(use, False) for use in uses[start : start + 32]]
        batch = tokenizer(
            [t[0] for t in texts], padding=True, return_offsets_mapping=True, return_tensors="pt"
        )
        offsets = batch.pop("offset_mapping")
        with torch.no_grad():
            states = model(**batch, output_hidden_states=True).hidden_states[layer]
        for rows, spans, (_, first, end) in zip(states, offsets, texts, strict=True):
            vectors.append(rows[(spans[:, 0] < end) & (spans[:, 1] > first)].mean(0).numpy())
    return np.array(vectors)


def speed(data):
    """The English targets, 20 uses in each period, on one core by CPU time."""
    sources, options, _ = semeval(data, "english")
    result = senseshift.compare(*sources, **options, seeds=1, epochs=1)
    stored = result._findings.uses_of(result.run["settings"]["targets"])
    stored = stored.group_by("word", "period", maintain_order=True).head(20)
    words = [rows.select("before", "form", "after").rows() for rows in stored.partition_by("word")]
    uses = [use for word in words for use in word]

    torch.set_num_threads(1)
    encoder = Encoder(Pretrained(encoder=MODEL, device="cpu"))
    encoder.embed(uses[:2], "mean", ignore)
    loaded = (
        kind.from_pretrained(MODEL) for kind in (transformers.AutoModel, transformers.AutoTokenizer)
    )
    plain, peer = timed(plain_loop, *loaded, uses, encoder.layer, clock=time.process_time)
    ours, seconds = timed(
        lambda: np.vstack([encoder.embed(w, "mean", ignore) for w in words]),
        clock=time.process_time,
    )

    def scores(vectors):
        units = unit_rows((vectors - vectors.mean(axis=0)) / vectors.std(axis=0))
        sides = [
            [units[((stored["word"] == w) & (stored["period"] == p)).to_numpy()] for p in (1, 2)]
            for w in stored["word"].unique(maintain_order=True)
        ]
        return np.array([[signal(*pair) for pair in sides] for signal in CONTEXTUAL.values()])

    headers = [
        "Uses",
        "Plain fp32, uses/s",
        f"senseshift {encoder.precision}",
        "Ratio",
        "Lowest Spearman of word scores",
    ]
    row = [
        len(uses),
        len(uses) / peer,
        len(uses) / seconds,
        peer / seconds,
        spearman(scores(plain), scores(ours)).min(),
    ]
    table("Encoding", headers, [row])


def passages(data):
    """`--method senses` on one core: its arithmetic on the passages' own words, beside sgemm's."""
    torch.set_num_threads(1)
    rows, peak = [], sgemm_rate()
    with encoded(data / WIKIPEDIA) as corpus:
        starts = passage_starts(corpus)
        # As in a run, a block holds passages of like length.
        order = np.argsort(np.diff(starts)[:20_000], kind="stable")
        chosen = [order[first : first + 60] for first in range(2000, 20_000, 4000)]
        blocks = [read_passages(corpus, starts, starts[some], Reading()) for some in chosen]
        own = [
            " ".join(corpus.words[word] for word in corpus.tokens[starts[n] : starts[n + 1]])
            for n in np.concatenate(chosen)
        ]
    for name in (BERT, MODEL):
        encoder = Encoder(SenseEncoder(encoder=name, device="cpu"))
        encoder.embed_passages(blocks[0], ignore)
        seconds = sum(
            timed(encoder.embed_passages, block, ignore, clock=time.process_time)[1]
            for block in blocks
        )
        width, inner = encoder.config.hidden_size, encoder.config.intermediate_size
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        read, needed = (
            sum(map(len, tokenizer(texts, add_special_tokens=special)["input_ids"]))
            for texts, special in (([t for b in blocks for t in b.texts], True), (own, False))
        )
        share = 2 * encoder.layer * width * (4 * width + 2 * inner) / seconds / 1e9 / peak
        rows.append([name, encoder.precision, read / seconds, peak, share * read, share * needed])
    headers = ["Encoder", "Precision", "Pieces/s", "sgemm", "Share, all pieces", "Words alone"]
    table("Encoding passages", headers, rows)


def pooled(data):
    """Static vectors from BERT, for those words of the Wikipedia sample that people have judged."""
    pairs = (pair for name in PAIRS.values() for pair in read_pairs(data / "relatedness" / name))
    judged, rows = {word.lower() for pair in pairs for word in pair[:2]}, []
    with encoded(data / WIKIPEDIA) as corpus, local_workers() as workers:
        part, runtime = corpus.whole(), Runtime(corpus.folder, workers)
        ids = np.array([word for word in vocabulary(part, 10) if corpus.words[word] in judged])
        for contexts, layer in ((0, 2), (0, 8), (10, 2), (10, 8)):
            options = Pooling(encoder=BERT, encoder_layer=layer, contexts=contexts)
            given = part, ids, Encoder(options), options, 1, runtime
            matrix, seconds = timed(pooled_vectors, *given, clock=time.process_time)
            space = senseshift.Space([corpus.words[word] for word in ids], matrix)
            rows.append([contexts, layer, *quality(space, data), len(ids) / seconds])
    table("Pooled BERT", ["Contexts", "Layer", *PAIRS, "Words/s"], rows)


if __name__ == "__main__":
    logging.disable()
    run_parts(__doc__, ranking, speed, passages, pooled)
