"""From the tests to the verdict, its sentence, and the table's columns."""

import numpy as np

from senseshift.methods.inputs.plan import Plan
from senseshift.methods.steps.roles import Roles
from senseshift.methods.steps.tests import Tests
from senseshift.options.method import LEVEL
from senseshift.runtime.arrays import Bools, Floats
from senseshift.runtime.errors import note
from senseshift.stats.samples import FEWEST_UNITS
from senseshift.stats.verdict import marked
from senseshift.store.columns import TEST_COLUMNS
from senseshift.store.record import Verdict

CLAIMS = {
    "usage": (
        "This method measures change in usage, which a new subject brings as well as a new "
        "meaning. A word is marked as changed if its contexts differ"
    ),
    "senses": (
        "The effect is the share of a word's uses that would have to change sense for the {noun}s "
        "to be alike. A word is marked as changed if the shares of its senses differ"
    ),
}


def judge(
    tests: Tests, roles: Roles, plan: Plan, units: str, measure: str
) -> tuple[Bools, Verdict]:
    threshold, noun = plan.threshold, plan.settings.division.noun
    if np.isnan(tests.p).all():
        rule = (
            f"No word could be tested, so none is marked. A test needs the word in {FEWEST_UNITS} "
            f"units ({units}) on each side, within strata that span both. Give more documents or "
            f"wider {noun}s, or leave out --unit or --stratify."
        )
        note(rule)
        return np.zeros(len(tests.p), bool), Verdict(rule, units=units, measure=measure)
    reference = tests.sizes.effect[tests.tested & roles.reference]
    typical = float(np.median(reference)) if len(reference) else 0.0
    floor = tests.scale.least_typical
    bar = threshold * max(typical, floor)
    # A timeline measures the effect at the clearest of its cuts, and pays for the choice.
    p = np.minimum(tests.scale.p_above(tests.moments, bar) * tests.cut_counts, 1)
    of = "that of the median word" if typical >= floor else f"a floor of {floor}"
    among = " among the targets" * bool(roles.controls)
    rule = (
        f"{CLAIMS[measure].format(noun=noun)} between the {noun}s more than when "
        f"the {units} are permuted, and its effect is shown to be above {bar:.3g}, which is "
        f"{threshold:g} times {of} (false discovery rate {LEVEL:.0%}{among})."
    )
    untested = int((roles.listed & ~tests.tested).sum())
    verdict = Verdict(rule, True, typical, bar, untested, units, measure)
    return marked(p, tests.q, tests.sizes.low, roles.family), verdict


def figures_of(tests: Tests, roles: Roles) -> dict[str, Floats]:
    effect, low, high = np.where(tests.tested, tests.sizes[1:], np.nan)
    columns = dict(zip(TEST_COLUMNS, (tests.p, tests.q, effect, low, high), strict=True))
    if not roles.controls:
        return columns
    median, percentile = np.full((2, len(effect)), np.nan)
    for word, controls in roles.controls.items():
        if tests.tested[word] and len(others := effect[controls[tests.tested[controls]]]):
            median[word] = np.median(others)
            percentile[word] = 100 * np.mean(others < effect[word])
    return columns | {"control_effect": median, "control_percentile": percentile}
