"""`senseshift.relatedness`."""

import os
from collections.abc import Sequence
from typing import Any

from senseshift.evaluation.relatedness import relate
from senseshift.evaluation.wordpairs import PairSource, read_pairs
from senseshift.options.fields import sort_options
from senseshift.options.relating import Relating
from senseshift.spaces.sources import open_space
from senseshift.spaces.space import Space
from senseshift.workers import local_workers

Vectors = Space | str | os.PathLike[str]


def relatedness(space: Vectors | Sequence[Vectors], pairs: PairSource, **options: Any) -> Any:
    """Score a space against human judgements: a file, or rows of two words and a score.

    Returns a dict with `spearman`, `scored`, `total` and more; for a list of spaces, a list of
    them. The options are those of `senseshift relatedness`, such as `distance="jaccard"`.
    """
    (relating,) = sort_options(options, Relating)
    sources = list(space) if isinstance(space, list | tuple) else [space]
    labels = [f"space {n}" if isinstance(s, Space) else str(s) for n, s in enumerate(sources, 1)]
    judged = read_pairs(pairs, relating.encoding)
    with local_workers(1):
        spaces = [open_space(source, relating.encoding) for source in sources]
        reports = relate(spaces, labels, judged, relating) if spaces else []
    return reports if isinstance(space, list | tuple) else reports[0]
