"""What all figures share: their colours, and how they are saved."""

import re
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from senseshift.runtime.errors import InputError

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")
FORMATS = (".svg", ".pdf", ".png")


def printable(text: str) -> str:
    """Control codes are not allowed in SVG."""
    return re.sub("[\x00-\x1f]", "\ufffd", text)


def check_figure_name(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"Cannot save a figure as {path}. End the name in .svg, .pdf or .png.")


def save_figure(figure: Figure, path: Path) -> None:
    check_figure_name(path)
    with rc_context({"svg.hashsalt": "senseshift", "text.parse_math": False}):
        figure.savefig(path, dpi=200)
