"""Plots accuracy and ranking against the number of landmarks."""

import polars as pl
from matplotlib.figure import Figure

from senseshift.report.figures.style import COLORS, plain_powers

TITLES = {"accuracy": "Accuracy", "spearman": "Spearman's ρ"}


def plot_landmarks(curve: pl.DataFrame) -> Figure:
    names = [name for name in TITLES if curve[name].is_not_null().any()] or list(TITLES)
    figure = Figure(figsize=(4.5 * len(names), 3.4), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(names), squeeze=False)[0], names, strict=True):
        x, low, high = curve.select("landmarks", f"{name}_low", f"{name}_high").to_numpy().T
        axes.fill_between(
            x, low, high, color=COLORS[0], alpha=0.15, linewidth=0, label="95% interval"
        )
        axes.plot(x, curve[name].to_numpy(), color=COLORS[0], marker="o", markersize=3)
        axes.set(xscale="log", xlabel="Landmarks (most frequent words)", ylabel=TITLES[name])
        plain_powers(axes)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    return figure
