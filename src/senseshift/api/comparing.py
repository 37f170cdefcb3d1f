"""`senseshift.compare`."""

import os
from typing import Any

from senseshift.analysis import compare as analysis
from senseshift.api.result import Result
from senseshift.api.workspace import workspace
from senseshift.corpus.sources import Source
from senseshift.options.fields import sort_options
from senseshift.options.running import Running
from senseshift.options.settings import GROUPS, Settings
from senseshift.spaces.space import Space
from senseshift.storage import RESULT


def compare(
    old: Source | Space,
    new: Source | Space | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Result:
    """Find the words that changed between two corpora, or two parts of one, or two spaces.

    A corpus is a path, a data frame or an iterable of texts. The options are those of
    `senseshift compare`, such as `by="year"` and `min_count=5`. With `output`, the result is
    also saved in that folder.
    """
    *groups, running = sort_options(options, *GROUPS, Running)
    sources = [old] if new is None else [old, new]
    with workspace(running, RESULT, output) as (work, workers):
        result = Result(analysis.compare(sources, Settings(*groups), work, workers))
    if output is not None:
        result.save(output)
    return result
