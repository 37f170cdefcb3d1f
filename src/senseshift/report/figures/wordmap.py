"""Draws words on a plane, coloured by label."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.figure import Figure

from senseshift.report.figures.style import COLORS, printable
from senseshift.runtime.arrays import Floats
from senseshift.runtime.errors import InputError

STYLES = list(product("os^D", COLORS))
TITLES = {"pca": "Principal components", "tsne": "t-SNE: only nearness has meaning"}


def plot_words(
    words: Sequence[str], points: Floats, labels: Sequence[str | None], method: str
) -> Figure:
    kinds = list(dict.fromkeys(labels))
    if len(kinds) > len(STYLES):
        raise InputError(f"A map can tell {len(STYLES)} labels apart, not {len(kinds):,}.")
    side = float(np.clip(len(words) ** 0.5, 6, 20))
    figure = Figure(figsize=(1.25 * side, side), layout="constrained")
    axes = figure.subplots()
    marks = [
        axes.plot(*points[[label == kind for label in labels]].T, marker, color=color, ms=4)[0]
        for kind, (marker, color) in zip(kinds, STYLES, strict=False)
    ]
    for word, (x, y) in zip(words, points, strict=True):
        axes.annotate(printable(word), (x, y), (3, 3), textcoords="offset points", parse_math=False)
    if kinds != [None]:
        names = [printable(kind or "no label") for kind in kinds]
        legend = figure.legend(marks, [""] * len(marks), loc="outside right upper", frameon=False)
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set(text=name, parse_math=False)  # a legend would drop a name that starts with _
    axes.set(xticks=[], yticks=[], title=TITLES[method])
    axes.set_aspect("equal", "datalim")
    axes.margins(0.1)
    return figure
