"""One word's figures, for a paper."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from senseshift.options.reading import in_prose
from senseshift.report.figures.saving import COLORS, printable
from senseshift.report.neighborhood import HEIGHT, WIDTH

MARKS = {
    "word": ("o", "black"),
    "lost": ("o", COLORS[0]),
    "kept": ("s", "#5b6570"),
    "gained": ("^", COLORS[1]),
}


def word_figures(word: Mapping[str, Any]) -> dict[str, Figure]:
    """Those that the word has evidence for, by name."""
    periods, figures = word["periods"], {}

    def start(name: str, label: str, title: str = word["word"]) -> Axes:
        figures[name] = Figure(figsize=(6.4, 3.6), layout="constrained")
        axes = figures[name].subplots()
        axes.set(title=printable(title), ylabel=label)
        axes.spines[["top", "right"]].set_visible(False)
        slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if len(periods) > 4 else {}
        axes.set_xticks(
            range(len(periods)), [printable(in_prose(p["name"])) for p in periods], **slant
        )
        axes.set_xlim(-0.6, len(periods) - 0.4)
        return axes

    def series(name: str) -> Any:
        return np.array([period.get(name) for period in periods], float)

    with rc_context({"text.parse_math": False}):
        if word["map"]:
            _draw_map(start("map", ""), word["map"])
        if np.isfinite(series("per_million")).any():
            start("frequency", "Uses per million").bar(
                range(len(periods)), series("per_million"), color=COLORS[0]
            )
        if np.isfinite(series("distance")).any():
            axes = start("trajectory", "Distance from the base period")
            interval = series("distance_low"), series("distance_high")
            axes.vlines(range(len(periods)), *interval, COLORS[0], lw=6, alpha=0.25)
            axes.plot(series("distance"), "o-", color=COLORS[0])
        if len(word["senses"]) > 1:
            _draw_senses(start("senses", "Share of uses, with 95% interval"), word["senses"])
        if word.get("other"):
            axes = start("similarity", "Cosine similarity", f"{word['word']} and {word['other']}")
            axes.plot(series("similarity"), "o-", color=COLORS[0])
    return figures


def _draw_map(axes: Axes, points: Sequence[Mapping[str, Any]]) -> None:
    axes.plot(
        *np.array([(p["x"], p["y"]) for p in points if p["kind"] == "word"]).T, color="black", lw=1
    )
    for kind, (marker, color) in MARKS.items():
        some = [point for point in points if point["kind"] == kind]
        if some:
            label = "the word" if kind == "word" else f"neighbour {kind}"
            xs, ys = [p["x"] for p in some], [p["y"] for p in some]
            axes.plot(xs, ys, marker, color=color, ms=4, label=label)
        font = {"size": 8, "weight": "bold" if kind == "word" else "normal"}
        for p in some:
            x, y = p["x"] + 7 * p["side"], p["label_y"]
            axes.plot([p["x"], x], [p["y"], y], color=color, lw=0.4, alpha=0.5)
            align = "left" if p["side"] > 0 else "right"
            axes.text(x, y, printable(p["text"]), font, color=color, ha=align, va="center")
    axes.set(xlim=(0, WIDTH), ylim=(HEIGHT, 0))
    axes.set_axis_off()
    axes.figure.legend(loc="outside lower center", ncols=4, frameon=False, fontsize=8)


def _draw_senses(axes: Axes, senses: Sequence[Mapping[str, Any]]) -> None:
    """Side by side within each period, so that their intervals do not hide each other."""
    for number, sense in enumerate(senses):
        share, low, high = (np.array(sense[f"shares{end}"], float) for end in ("", "_low", "_high"))
        places = np.arange(len(share)) + 0.3 * (number + 0.5) / len(senses) - 0.15
        axes.vlines(places, low, high, COLORS[number], lw=4, alpha=0.3)
        axes.plot(places, share, "o-", color=COLORS[number], label=printable(sense["name"]))
    axes.set_ylim(-0.03, 1.03)
    axes.figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=8)
