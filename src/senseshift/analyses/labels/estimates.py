"""Estimates a word's shares and effect again, from the researcher's labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from senseshift.analyses.facts import Estimate, SenseShares
from senseshift.analyses.labels.table import NOISE, Label, Senses, replay
from senseshift.analyses.labels.vectors import Reader
from senseshift.analyses.proposals import Proposal
from senseshift.analyses.texts.interface import Text, WordUses
from senseshift.runtime.arrays import Floats, Ints
from senseshift.senses.classifier import learn, spread
from senseshift.senses.table import sense_sample
from senseshift.stats.corrected_shares import Interval, Tagged
from senseshift.stats.shares import effects, moments, period_shares
from senseshift.store.columns import cut_of
from senseshift.store.findings import Findings

CLASSIFIED, FEWEST_IN_PERIOD = 400, 30


@dataclass(frozen=True)
class Figures:
    names: Sequence[str]
    shares: Sequence[Sequence[Interval | None]]  # by sense and period
    counted: Ints  # likewise: the tagged uses, or without tags the machine's sample
    effect: Interval | None
    noise: Sequence[float]
    assigned: dict[str, list[str]]


def estimate(
    findings: Findings, text: Text, proposal: Proposal, labels: Sequence[Label], reader: Reader
) -> Estimate:
    word, uses, periods = labels[0].word, proposal.uses, findings.record.labels
    cut = cut_of(next(findings.table.filter(word=word).iter_rows(named=True), {}), periods)
    senses = replay(proposal.recognised(labels), proposal.names)
    rows = uses.find(pl.Series(list(senses.tags), dtype=pl.String))
    tags = [tag for tag, row in zip(senses.tags.values(), rows, strict=True) if row >= 0]
    if tags:
        figures = _from_tags(uses, proposal, senses, tags, rows[rows >= 0], cut, reader)
    else:
        figures = _from_names(findings, word, senses.proposed, cut)
    effect, low, high = _ends(figures.effect)
    return {
        "word": word,
        "labelled": len(tags),
        "random": sum(tag.random for tag in tags),
        "unplaced": len(rows) - len(tags) + len(senses.unknown),
        "effect": effect,
        "effect_low": low,
        "effect_high": high,
        "cut": cut,
        "encoder": reader.name if tags else None,
        "whole": text.lack is None,
        "noise": sum(tag.sense == NOISE for tag in tags),
        "noise_shares": figures.noise,
        "senses": [
            _sense_shares(name, counted.tolist(), shares)
            for name, counted, shares in zip(
                figures.names, figures.counted, figures.shares, strict=False
            )
            if name != NOISE
        ],
        "assigned": figures.assigned,
    }


def to_classify(uses: WordUses, tagged: Ints) -> Ints:
    """A random sample of each period's untagged uses. They stand for the rest."""
    size = max(CLASSIFIED // (len(uses.starts) - 1), FEWEST_IN_PERIOD)
    return np.concatenate([rows[:size] for rows in in_random_order(uses, tagged)])


def in_random_order(uses: WordUses, tagged: Ints) -> list[Ints]:
    """The first of each period's untagged rows, in an order that tagging does not alter."""
    orders = []
    for period, size in enumerate(np.diff(uses.starts)):
        random, wanted = np.random.default_rng(period), CLASSIFIED + len(tagged)
        if size < 100 * CLASSIFIED:
            order = random.permutation(size)
        else:  # to shuffle millions would be felt at each key
            drawn = pl.Series(random.integers(size, size=2 * wanted))
            order = drawn.unique(maintain_order=True).to_numpy()
        rows = uses.starts[period] + order[:wanted]
        orders.append(rows[~np.isin(rows, tagged)])
    return orders


def _from_tags(
    uses: WordUses,
    proposal: Proposal,
    senses: Senses,
    tags: Sequence[Label],
    tagged: Ints,
    cut: int,
    reader: Reader,
) -> Figures:
    own = list(dict.fromkeys(tag.sense for tag in tags))
    # Uses drawn at random speak for all. If none of them has a machine's sense, those are dropped.
    adopted = senses.proposed != proposal.names or not set(own).isdisjoint(senses.proposed)
    kept = adopted or not any(tag.random and tag.sense != NOISE for tag in tags)
    names = list(dict.fromkeys([*senses.proposed * kept, *own]))
    given = np.array([names.index(tag.sense) for tag in tags])
    rows = np.concatenate([tagged, to_classify(uses, tagged)])
    read = np.concatenate([rows, proposal.rows]) if kept else rows
    vectors, proposed = reader.vectors(uses, read), None
    if kept:
        renamed = np.array([names.index(name) for name in senses.proposed])
        proposed = renamed[_proposed(proposal, rows, vectors)]
    predicted = spread(vectors[: len(rows)], np.arange(len(tags)), given, len(names), proposed)

    rest, count = (0, len(rows) - len(tags)), len(uses.starts) - 1
    found = Tagged(
        periods=uses.periods[rows],
        units=uses.units(rows),
        predicted=predicted,
        tags=np.pad(given, rest, constant_values=-1),
        random=np.pad([tag.random for tag in tags], rest),
        sizes=np.diff(uses.starts),
        meant=np.array([name != NOISE for name in names]),
    )
    counted, ids = np.zeros((len(names), count), np.int64), uses.ids(rows)
    np.add.at(counted, (given, uses.periods[tagged]), 1)
    best = np.where(found.tags >= 0, found.tags, predicted)
    return Figures(
        names,
        [[found.share(s, p) for p in np.eye(count, dtype=bool)] for s in np.diag(found.meant)],
        counted,
        found.shift(np.arange(count) >= cut),
        found.noise.tolist(),
        {name: ids.filter(best == number).to_list() for number, name in enumerate(names)},
    )


def _proposed(proposal: Proposal, rows: Ints, vectors: Floats) -> Ints:
    """The machine's senses for these rows. The vectors of its own sample come after theirs."""
    if not len(proposal.rows):
        return np.zeros(len(rows), np.int64)
    learnt = learn(vectors, np.arange(len(rows), len(vectors)), proposal.senses)
    known = proposal.known(rows)
    return np.where(known >= 0, known, learnt.predict(vectors[: len(rows)]))


def _from_names(findings: Findings, word: str, proposed: Sequence[str], cut: int) -> Figures:
    """With no use tagged, the machine's sample is counted again under the new names."""
    names, count = [n for n in dict.fromkeys(proposed) if n != NOISE], len(findings.record.periods)
    noise = [0.0] * count
    if len(table := findings.sample_of(word)):
        numbers = {old: names.index(name) for old, name in enumerate(proposed) if name != NOISE}
        table = table.with_columns(pl.col("sense").replace_strict(numbers, default=-1))
        for period, share in table.group_by("period").agg((pl.col("sense") < 0).mean()).rows():
            noise[period - 1] = share
        table = table.filter(pl.col("sense") >= 0).sort("unit")
    if table.is_empty():
        return Figures([], [], np.zeros((0, count), np.int64), None, noise, {})
    columns = table.select("sense", "unit", pl.col("period") - 1).cast(pl.Int64)
    senses, units, periods = (column.to_numpy(writable=True) for column in columns)
    sample, counted = sense_sample(senses, units, periods), np.zeros((senses.max() + 1, count), int)
    np.add.at(counted, (senses, periods), 1)
    found, later = period_shares(sample, count), (sample.periods >= cut).astype(np.int64)
    figures, seen = np.stack([found.share, *found.interval()], axis=2), counted.sum(axis=0).tolist()
    shares = [
        [tuple(f) if s else None for f, s in zip(own, seen, strict=True)]
        for own in figures.swapaxes(0, 1).tolist()
    ]
    effect = None
    if 0 < later.mean() < 1:
        size = effects(moments(sample, later))
        effect = float(size.effect), float(size.low), float(size.high)
    return Figures(names[: len(shares)], shares, counted, effect, noise, {})


def _ends(interval: Interval | None) -> list[float | None]:
    return [None] * 3 if interval is None else list(map(float, interval))


def _sense_shares(name: str, uses: list[int], intervals: Sequence[Interval | None]) -> SenseShares:
    shares, low, high = map(list, zip(*map(_ends, intervals), strict=True))
    return {"name": name, "uses": uses, "shares": shares, "shares_low": low, "shares_high": high}


def shown(found: Estimate) -> Estimate:
    """Less the list of uses, which only a concordance needs."""
    (brief := found.copy()).pop("assigned", None)
    return brief
