"""What is settled, checked and sampled before any long work."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from senseshift.design.names import name_shares
from senseshift.design.periods import Periods
from senseshift.design.plan import Plan
from senseshift.design.roles import Roles, assign_roles
from senseshift.options.settings import Settings
from senseshift.runtime.arrays import Floats
from senseshift.runtime.checkpoints import Runtime
from senseshift.spaces.alignment import check_landmark_count
from senseshift.spaces.periods.models import sized
from senseshift.spaces.periods.pair import count_landmarks
from senseshift.store.columns import ALL_USES
from senseshift.uses.sampler import TABLE_USES, Sampling, sample_uses, size_for_senses
from senseshift.uses.table import Uses
from senseshift.uses.units import Basis, Units, make_units

SHUFFLED_WORTH = 1 / 3
"""What a block of shuffled sentences counts for, beside a document."""


@dataclass(frozen=True)
class Design:
    periods: Periods
    plan: Plan
    units: Units
    basis: Basis
    roles: Roles
    uses: Uses
    """The run's one table. Its first words are those of the `roles`."""
    name_shares: Floats
    """For each word and period; NaN for a word that is judged on all its uses."""

    @property
    def settings(self) -> Settings:
        return self.plan.settings

    @cached_property
    def sense_uses(self) -> Uses:
        """The part of the table that senses are found in."""
        return self.uses.part(size_for_senses(self.uses.period_count))

    @property
    def worth(self) -> float:
        return SHUFFLED_WORTH if self.basis.shuffled else 1

    @property
    def name_columns(self) -> dict[str, Floats]:
        """The least and the greatest share of a period's uses that are left out as names."""
        picks = {"names_low": np.fmin, "names_high": np.fmax}
        return {name: pick.reduce(self.name_shares, axis=1) for name, pick in picks.items()}


def design_of(periods: Periods, plan: Plan, runtime: Runtime) -> Design:
    parts, options = periods.parts, plan.settings.method
    training = sized(plan.settings.training, parts)
    units, basis = make_units(parts, options)
    plan = plan.with_groups(training=training).with_options(unit=basis.column or options.unit)

    roles = assign_roles(
        parts, training.min_count or 1, plan.settings.targets, options.only_targets
    )
    regular = list(compress(roles.words, roles.regular))
    check_landmark_count(count_landmarks(plan.landmarks, regular), training.dim or 1)

    word_ids = np.array([parts[0].corpus.index[word] for word in roles.words], np.int64)
    shares = name_shares(periods, word_ids)
    plain_only = np.sort(word_ids[~np.isnan(shares).all(axis=1)])
    sampling = Sampling(units, training.seed, basis.column is not None, plain_only)
    words = sampled_words(periods, plan.settings, roles.words)
    uses = sample_uses(parts, words, sampling, TABLE_USES, runtime)
    return Design(periods, plan, units, basis, roles, uses, shares)


def sampled_words(periods: Periods, settings: Settings, first: Sequence[str] = ()) -> list[str]:
    """All that a result may list: after the `first`, the others by their frequency."""
    counts = periods.counts.sort(ALL_USES, descending=True, maintain_order=True)
    wanted = (settings.training.min_count <= ALL_USES) | counts["word"].is_in(settings.targets)
    return list(dict.fromkeys([*first, *counts.filter(wanted)["word"]]))
