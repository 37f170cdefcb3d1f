"""`senseshift.check`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from senseshift.analysis import default
from senseshift.analysis.compare import make_plan
from senseshift.api.workspace import workspace
from senseshift.checkpoints import Checkpoint
from senseshift.corpus.encoded import Part
from senseshift.corpus.encoding import encode
from senseshift.corpus.sources import Source
from senseshift.errors import collect_notes
from senseshift.evaluation import check as evaluation
from senseshift.options.fields import sort_options
from senseshift.options.method import Method
from senseshift.options.reading import Division
from senseshift.options.running import Running
from senseshift.options.settings import CHECK_GROUPS, Settings
from senseshift.storage import RESULT


def check(corpus: Source, **options: Any) -> dict[str, Any]:
    """Measure the default method on a corpus: its false alarms, and the changes that it can find.

    The corpus is dealt at random into halves, which are compared as they are and then with
    changes planted. The options are those of `senseshift check`.
    """
    reading, training, testing, running = sort_options(options, *CHECK_GROUPS, Running)
    settings = Settings(reading, Division(), training, Method(**vars(testing)))
    with workspace(running, RESULT, None) as (work, workers), collect_notes() as notes:
        plan = make_plan(settings, Checkpoint.start(work), workers)

        def analyse(parts: Sequence[Part]) -> pl.DataFrame:
            checkpoint = plan.checkpoint.then("text", parts[0].corpus.folder.name)
            return default.from_corpus(parts, replace(plan, checkpoint=checkpoint)).scores

        encoded = encode([corpus], work / "corpus", reading, workers)
        found = evaluation.check(encoded, testing.unit, analyse, work / "planted", training.seed)
    return found | {"warnings": notes}
