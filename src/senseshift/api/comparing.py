"""`senseshift.compare` and `senseshift.timeline`."""

import os
from collections.abc import Sequence
from typing import Any

from senseshift.analysis import compare as analysis
from senseshift.api.result import Result
from senseshift.api.workspace import workspace
from senseshift.checkpoints import forget
from senseshift.corpus.sources import Source
from senseshift.options.fields import Options, sort_options
from senseshift.options.running import Running
from senseshift.options.settings import GROUPS, TIMELINE_GROUPS, Settings
from senseshift.spaces.space import Space
from senseshift.storage import RESULT

Folder = str | os.PathLike[str]


def compare(
    old: Source | Space,
    new: Source | Space | None = None,
    *,
    output: Folder | None = None,
    **options: Any,
) -> Result:
    """Find the words that changed between two corpora, or two parts of one, or two spaces.

    A corpus is a path, a data frame or an iterable of texts. The options are those of
    `senseshift compare`, such as `by="year"` and `min_count=5`. With `output`, the result is
    saved in that folder, and a later call reuses the work that is kept there.
    """
    return _analyse([old] if new is None else [old, new], GROUPS, output, options)


def timeline(
    corpus: Source | Space, *later: Source | Space, output: Folder | None = None, **options: Any
) -> Result:
    """Find which words changed, and when: in one corpus with dates, or in several in order.

    The options are those of `senseshift timeline`, such as `by="year"` and `every=25`.
    """
    return _analyse([corpus, *later], TIMELINE_GROUPS, output, options)


def _analyse(
    sources: Sequence[Any],
    groups: Sequence[type[Options]],
    output: Folder | None,
    options: dict[str, Any],
) -> Result:
    *chosen, running = sort_options(options, *groups, Running)
    settings = Settings(*chosen)
    with workspace(running, RESULT, output, sources) as (work, workers):
        try:
            result = Result(analysis.compare(sources, settings, work, workers))
            if output is not None:
                workers.stage("Writing the report")
                result.save(output)
        finally:
            if settings.method.no_quotes:
                forget(work, "corpus", "uses", "gather")
    return result
