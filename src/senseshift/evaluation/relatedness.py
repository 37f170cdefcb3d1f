"""Scores spaces against human judgements of how related two words are."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import rankdata

from senseshift.evaluation.metrics import spearman, with_interval
from senseshift.evaluation.wordpairs import Pair, merge_repeats
from senseshift.options.relatedness import Relating
from senseshift.runtime.arrays import Floats
from senseshift.runtime.errors import InputError, listing, note
from senseshift.spaces.algebra.distances import Rows, pair_distances
from senseshift.spaces.space import Space

SHUFFLES = 1000
_TAG = re.compile(r"(?<=.)-[njvar]$")


def relate(
    spaces: Sequence[Space], labels: Sequence[str], judged: Sequence[Pair], options: Relating
) -> list[dict[str, Any]]:
    """Each space's figures on the pairs that it covers, and for several, on those all cover."""
    pairs = merge_repeats(_without_tags(judged, spaces))
    gold = np.array([pair.score for pair in pairs])
    words = list(dict.fromkeys(word for pair in pairs for word in pair[:2]))
    reports, predictions = [], []
    for space, label in zip(spaces, labels, strict=True):
        space = space.with_subwords(words) if options.subwords else space
        rows = {word: space.index.get(space.spelling(word), -1) for word in words}
        missing = [word for word in words if rows[word] < 0]
        predicted = _predict(
            space, np.array([[rows[a], rows[b]] for a, b, _ in pairs]), gold, options
        )
        if not (scored := np.flatnonzero(~np.isnan(predicted))).size:
            raise InputError(
                f"{label} has both words of no pair. It lacks {listing(missing, 5)}. Check the "
                "language and the letter case, lower --min-count, or try --subwords."
            )
        predictions.append(predicted)
        reports.append(
            {"space": label}
            | with_interval("spearman", spearman, predicted[scored], gold[scored])
            | {"scored": len(scored), "total": len(pairs), "coverage": len(scored) / len(pairs)}
            | {"merged": len(judged) - len(pairs), "missing": missing}
            | _random_baseline(gold[scored], options.seed)
            | {"errors": _errors([pairs[i] for i in scored], predicted[scored], options.errors)}
            | {"settings": options.record()}
        )
    if len(spaces) == 1:
        return reports
    return [a | b for a, b in zip(reports, _side_by_side(np.array(predictions), gold), strict=True)]


def _without_tags(pairs: Sequence[Pair], spaces: Sequence[Space]) -> Sequence[Pair]:
    """`sun-n` becomes `sun` where every word has such a tag, unless the spaces have them too."""
    words = {word for pair in pairs for word in pair[:2]}
    if not all(map(_TAG.search, words)):
        return pairs
    tagged = sum(word in space for space in spaces for word in words)
    if tagged > sum(_TAG.sub("", word) in space for space in spaces for word in words):
        return pairs
    return [Pair(_TAG.sub("", a), _TAG.sub("", b), score) for a, b, score in pairs]


def _predict(space: Space, rows: Any, gold: Floats, options: Relating) -> Floats:
    """Higher is more related, as in the judgements. NaN where a word is missing."""
    predicted, known = np.full(len(gold), np.nan), (rows >= 0).all(axis=1)
    if options.learn and known.any():
        from senseshift.evaluation.learned import held_out_scores

        predicted[known] = held_out_scores(
            space, rows[known], gold[known], options.learn, options.dim, options.seed
        )
    else:
        predicted[known] = -pair_distances(Rows(space.matrix), rows[known], options.distance)
    if infinite := int(np.isinf(predicted).sum()):
        note(f"{infinite:,} pairs tie at an infinite distance. Try jensen-shannon.")
    return predicted


def _random_baseline(gold: Floats, seed: int) -> dict[str, float | None]:
    """What random scores reach: their mean, and the range that holds 95% of them."""
    names, random = ["random", "random_low", "random_high"], np.random.default_rng(seed)
    if np.ptp(gold) == 0:
        return dict.fromkeys(names)
    ranks, order = (x - x.mean() for x in (rankdata(gold), np.arange(len(gold))))
    scale = np.linalg.norm(ranks) * np.linalg.norm(order)
    draws = np.array([random.permutation(order) @ ranks / scale for _ in range(SHUFFLES)])
    return dict(
        zip(names, map(float, [draws.mean(), *np.quantile(draws, [0.025, 0.975])]), strict=True)
    )


def _errors(pairs: Sequence[Pair], predicted: Floats, top: int) -> list[dict[str, Any]]:
    """The pairs whose two ranks differ most. Rank 1 is the most related."""
    human, model = rankdata([-pair.score for pair in pairs]), rankdata(-predicted)
    errors = abs(human - model)
    return [
        {"word_1": pairs[i].first, "word_2": pairs[i].second, "score": pairs[i].score}
        | {"human_rank": float(human[i]), "space_rank": float(model[i]), "error": float(errors[i])}
        for i in np.argsort(-errors, kind="stable")[:top]
    ]


def _side_by_side(predictions: Floats, gold: Floats) -> list[dict[str, Any]]:
    """On the pairs that all cover: each space's Spearman, and its lead over the first."""
    shared = ~np.isnan(predictions).any(axis=0)
    predictions, gold = predictions[:, shared], gold[shared]

    def lead(own: Floats, first: Floats, gold: Floats) -> Floats:
        return spearman(own, gold) - spearman(first, gold)

    return [
        {"shared": len(gold), "shared_spearman": None if np.isnan(rho) else float(rho)}
        | with_interval("lead", lead, own, predictions[0], gold)
        for own, rho in zip(predictions, spearman(predictions, gold), strict=True)
    ]
