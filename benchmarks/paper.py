"""SChME's Tables 2 and 3 from the authors' published signals, and SChME run from the texts."""

import lzma

import numpy as np
import polars as pl
from common import LANGUAGES, run_parts, semeval, table

import senseshift
from senseshift.evaluation.changes import evaluate
from senseshift.evaluation.gold import read_gold
from senseshift.options.reading import Reading
from senseshift.stats.votes import soft_vote, vote

# What the paper prints (Gruppi, Adalı and Chen 2020): four languages, then Decay.
# Its MAP rows were made with the signal that senseshift calls centroid.
PRINTED = {
    "accuracy": {
        "cos": (0.622, 0.75, 0.45, 0.806, 0.09),
        "centroid": (0.595, 0.604, 0.575, 0.677, 0.14),
        "cos,freq": (0.595, 0.75, 0.525, 0.742, 0.09),
        "cos,centroid,freq": (0.649, 0.729, 0.45, 0.742, 0.10),
        "majority": (0.568, 0.646, 0.650, 0.742, None),
    },
    "spearman": {
        "cos": (0.231, 0.547, 0.413, 0.228, 0.09),
        "centroid": (0.05, 0.504, 0.388, 0.200, 0.32),
        "cos,freq": (0.26, 0.407, 0.455, -0.009, 0.32),
        "cos,centroid,freq": (0.203, 0.433, 0.424, 0.268, 0.12),
    },
}


def figures(signals, names, gold):
    score = soft_vote(vote(signals[name].to_numpy()) for name in names.split(","))
    votes = pl.DataFrame({"word": signals["word"], "score": score, "changed": score > 0.75})
    return evaluate(votes, gold)


def tables(data):
    found = {names: [] for names in PRINTED["spearman"]}
    for language in LANGUAGES:
        text = lzma.decompress(
            (data / "semeval" / language / "published-signals.tsv.xz").read_bytes()
        )
        signals = pl.read_csv(text, separator="\t", quote_char=None)
        gold = read_gold(**semeval(data, language)[2], reading=Reading(pretokenized=True))
        for names, row in found.items():
            row.append(figures(signals, names, gold))

    for number, (measure, printed) in enumerate(PRINTED.items(), 2):
        values = [[cell[measure] for cell in row] for row in found.values()]
        if "majority" in printed:
            values.append([cell["majority_accuracy"] for cell in found["cos"]])
        decay = (1 - np.array(values) / np.max(values, axis=0)).mean(axis=1)
        rows = [
            [
                names,
                *(
                    f"{a:.3f} ({b:.3f})" if b else "–"
                    for a, b in zip([*row, lost], paper, strict=True)
                ),
            ]
            for (names, paper), row, lost in zip(printed.items(), values, decay, strict=True)
        ]
        headers = ["Signals", *map(str.title, LANGUAGES), "Decay"]
        table(f"Table {number}: {measure} (the paper's in brackets)", headers, rows)


def latin(data):
    sources, options, gold = semeval(data, "latin")
    rows = []
    for model in ("cbow", "skipgram"):
        options |= {"method": "schme", "model": model, "signals": "cos"}
        results = [senseshift.compare(*sources, seed=seed, **options) for seed in (1, 2, 3)]
        values = [result.evaluate(**gold)["spearman"] for result in results]
        rows.append([model, *values, np.mean(values)])
    table("LatinISE, Spearman of cos", ["Model", "Seed 1", "Seed 2", "Seed 3", "Mean"], rows)


if __name__ == "__main__":
    run_parts(__doc__, tables, latin)
