"""`--method senses`: against people's senses, judged and planted changes, and the clock."""

import logging
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import sense_data
from common import LANGUAGES, measured, process, run_parts, semeval, table
from scipy.stats import spearmanr
from sense_tags import (
    agreement,
    beside_people,
    graph_senses,
    left_whole,
    masc_classes,
    masc_senses,
)
from sklearn.metrics import average_precision_score

from senseshift.evaluation.gold import read_gold
from senseshift.options.method import LEVEL
from senseshift.options.reading import Reading
from senseshift.stats.samples import by_unit
from senseshift.stats.shares import SHARES, period_shares
from senseshift.stats.significance import q_values

OTHERS = "senseshift-multilingual", "google-bert/bert-base-uncased"
MASC_HEADERS = ["Spearman", "Shifted marked, %", "Stable marked, %", "ARI", "Left whole, %"]


def found_in(corpus, **more):
    """The scores, the sensed uses and the rest, while the corpus is open."""
    parts, options = corpus
    return measured(parts, parts[0].corpus.folder, **{"method": "senses"} | options | more)


def gold_in(folder):
    return read_gold(folder / "graded.txt", folder / "binary.txt", Reading(pretokenized=True))


def rank_agreement(scores, graded):
    """A word without a score counts as unchanged."""
    by_word = dict(scores.select("word", pl.col("score").fill_null(0)).rows())
    return spearmanr([by_word.get(word, 0) for word in graded], list(graded.values())).statistic


def marks(marked, gold, words):
    return [
        100 * np.mean([w in marked for w in words if gold.binary.get(w) == kind]) for kind in (1, 0)
    ]


def masc_row(data, found, words):
    gold, scores = gold_in(data / "masc"), found.scores
    row = [rank_agreement(scores, {word: gold.graded[word] for word in words})]
    row += marks(set(scores.filter("changed")["word"]), gold, words)
    if not found.senses:
        return [*row, None, None]
    senses = beside_people(found.senses, masc_senses(data, found.senses.uses))
    several, single = (list(set(some) & set(words)) for some in masc_classes(data))
    return [*row, agreement(senses, several), 100 * left_whole(senses, single)]


def marked_by_tags(data, found, bar):
    """What the test against the bar marks if it is given people's own senses of the same uses."""
    table = beside_people(found, masc_senses(data, uses := found.uses))
    table = table.with_columns(unit=uses.unit_numbers).drop_nulls()
    p = {}
    for (word,), own in table.partition_by("word", as_dict=True).items():
        senses = np.unique(own["people"], return_inverse=True)[1]
        if senses.any():
            rows = np.eye(senses.max() + 1, dtype=np.float32)[senses]
            sample = by_unit(rows, own["unit"].to_numpy(writable=True), *uses.units[1:])
            p[word] = SHARES.p_above(SHARES.moments(sample, sample.periods), bar)
    q = q_values(np.array(list(p.values())), np.ones(len(p), bool))
    return {word for word, value in zip(p, q, strict=True) if value <= LEVEL}


def masc(data):
    """Every second word in alphabetical order was used for tuning."""
    gold = gold_in(data / "masc")
    words = sorted(gold.graded)
    with sense_data.masc(data) as corpus:
        found = found_in(corpus)
        halves = {"All": words, "Tuning half": words[::2], "Other half": words[1::2]}
        rows = [[name, *masc_row(data, found, some)] for name, some in halves.items()]
        rows.append(["By usage", *masc_row(data, found_in(corpus, method="usage"), words)])
        by_tags = marked_by_tags(data, found.senses, found.verdict.bar)
        rows.append(["People's senses", None, *marks(by_tags, gold, words), None, None])
    table(f"MASC; familiarity {found.encoder.familiarity:.2f}", ["Words", *MASC_HEADERS], rows)


def encoders(data):
    words, rows = sorted(gold_in(data / "masc").graded), []
    with sense_data.masc(data) as corpus:
        for name in OTHERS:
            found = found_in(corpus, encoder=name)
            rows.append([name, *masc_row(data, found, words), found.encoder.familiarity])
    table("MASC", ["Encoder", *MASC_HEADERS, "Familiarity"], rows)


def graphs(data):
    with sense_data.graphs(data) as corpus:
        found, words = found_in(corpus).senses, corpus[1]["targets"]
        senses = beside_people(found, graph_senses(data, found.uses))
    row = [agreement(senses, some) for some in (*([word] for word in words), words)]
    table("Usage graphs, adjusted Rand index", [*words, "Mean"], [row])


def ranking(data):
    columns = []
    for language in LANGUAGES:
        with sense_data.judged(data, language) as corpus:
            found = found_in(corpus)
        graded = gold_in(semeval(data, language)[2]["graded"].parent).graded
        columns.append([rank_agreement(found.scores, graded), found.encoder.familiarity])
    names = "Spearman of score", "Familiarity"
    rows = [[name, *row, row.mean()] for name, row in zip(names, np.array(columns).T, strict=True)]
    table("SemEval", ["", *map(str.title, LANGUAGES), "Mean"], rows)


def planted(data):
    """The words that were left alone are the control."""
    rows = []
    with sense_data.planted(data) as corpus:
        for method in ("senses", "usage"):
            scores = found_in(corpus, method=method).scores
            truth = scores["word"].is_in(corpus[1]["targets"])
            others = scores.filter(~truth).drop_nulls("p_value")
            several = others.filter(others.get_column("senses", default=pl.Series([2])) > 1)
            precision = average_precision_score(truth, scores["score"].fill_null(0))
            rates = [(some["p_value"] <= 0.05).mean() for some in (others, several)]
            rates = [100 * rate for rate in (*rates, others["changed"].mean())]
            rows.append(
                [method, len(scores), precision, scores.filter(truth)["changed"].sum(), *rates]
            )
    headers = ["Method", "Words", "Average precision", "Plants marked", "Others: p ≤ .05, %"]
    table("Planted", [*headers, "Those with several senses, %", "Others marked, %"], rows)


def drawn(random, shares, documents):
    """One to five uses in each document, whose own shares scatter widely around the period's."""
    periods = np.repeat([0, 1], documents)
    sizes, numbers = random.integers(1, 6, len(periods)), np.arange(len(periods))
    own = (random.dirichlet(2 * shares[period] + 1e-9) for period in periods)
    senses = [random.choice(len(p), size, p=p) for p, size in zip(own, sizes, strict=True)]
    rows = np.eye(len(shares[0]), dtype=np.float32)[np.concatenate(senses)]
    return by_unit(rows, numbers.repeat(sizes), periods, numbers * 0, numbers)


def shifted(random, effect):
    """Two to five senses, of which one takes this share of the uses from the others."""
    before = random.dirichlet(np.ones(random.integers(1, 5)))
    start = random.choice([0, random.random() * (1 - effect)])
    return np.array([[*before * (1 - share), share] for share in (start, start + effect)])


def intervals(data):
    """2,000 words, nine in ten of them just under the bar of .05, and the rest at .5."""
    random, rows = np.random.default_rng(1), []
    truth = np.repeat([0.049, 0.5], [1800, 200])
    for documents in ((5, 5), (15, 15), (50, 50), (50, 8)):
        shares = [shifted(random, effect) for effect in truth]
        samples = [drawn(random, own, documents) for own in shares]
        ends = (period_shares(sample, 2).interval() for sample in samples)
        held = [
            (low <= s + 1e-9) & (s <= high + 1e-9)
            for s, (low, high) in zip(shares, ends, strict=True)
        ]
        moments = np.array([SHARES.moments(sample, sample.periods) for sample in samples])
        sizes = SHARES.effects(moments)
        covered = (sizes.low <= truth) & (truth <= sizes.high)
        marked = q_values(SHARES.p_above(moments, 0.05), truth > 0) <= LEVEL
        coverage = np.hstack(held).mean(), covered[:1800].mean(), covered[1800:].mean()
        counts = int(marked[1800:].sum()), int(marked[:1800].sum())
        rows.append(["{} and {}".format(*documents), *coverage, *counts])
    headers = [
        "Documents",
        "Shares covered",
        "Effect .049",
        "Effect .5",
        "Rightly marked",
        "Wrongly",
    ]
    table("Simulated shares", headers, rows)


def speed(data):
    """The demo as a whole process, once its kernels are compiled and its encoder downloaded."""
    rows = []
    for options in ((), ("--method=senses",)):
        with TemporaryDirectory() as folder:
            _, seconds, gigabytes = process("-m", "senseshift", "demo", "-o", folder, *options)
        rows.append([" ".join(options) or "usage", seconds, gigabytes])
    rows = [[*row, row[1] / rows[0][1]] for row in rows]
    table("The demo", ["Options", "Seconds", "Peak GB", "Ratio"], rows)


def memory(data):
    """MASC with the largest of the default encoders."""
    options = "--by=side", "--groups=formal,informal", "--method=senses"
    with TemporaryDirectory() as folder:
        command = "compare", data / "masc/corpus.jsonl.xz", *options, "-o", folder
        table(
            "The multilingual encoder on MASC",
            ["Seconds", "Peak GB"],
            [process("-m", "senseshift", *command)[1:]],
        )


if __name__ == "__main__":
    logging.disable()
    run_parts(__doc__, masc, encoders, graphs, ranking, planted, intervals, speed, memory)
