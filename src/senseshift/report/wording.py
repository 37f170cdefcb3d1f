"""The sentences that the page and the terminal share."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from senseshift.options.method import LEVEL, USES_PER_GROUP

STATUS = {
    "new": "New: not found at first, so there is no earlier meaning to compare.",
    "lost": "Lost: not found at the end, so there is no later meaning to compare.",
    "too_rare": "Too rare to score: two periods must have it in context, --min-count times each "
    "or once if it is among the --targets. A repeated passage counts once.",
    "absent": "Absent: not found in any period.",
}
SIGNALS = {
    "usage": "how far its contexts moved, beyond noise",
    "effect": "how far the shares of its senses moved",
    "cos": "how far its aligned vector moved",
    "map": "how its old neighbours moved from it",
    "centroid": "how far its neighbourhood moved",
    "freq": "how much its frequency rose",
    "encoder_matched": "encoder: uses matched one to one",
    "encoder_pairwise": "encoder: all pairs of uses",
    "encoder_means": "encoder: the mean uses",
}


def verdict(word: Mapping[str, Any]) -> str:
    """What was decided about an explained word, and on what figures."""
    if word["status"] != "scored":
        return STATUS[word["status"]]
    text = "Changed" if word["changed"] else "Not marked as changed"
    if word["changed"] and word.get("change_period"):
        text += f" at {date(word)}" + (f", {word['shape']}ly" if word["shape"] else "")
    text += "" if word["tested"] else " (untested)"
    text += ". Rank {rank:,}, score {score:.3f}".format(**word)
    if word.get("encoder_score") is not None:
        text += f", with the encoder {word['encoder_score']:.3f}"
    if word["tested"]:
        text += (
            "; effect {effect:.2f} (95% interval {effect_low:.2f} to {effect_high:.2f}), "
            "p = {p_value:.2g}, q = {q_value:.2g}"
        ).format(**word)
    if word["tested"] and not word["changed"] and word["q_value"] <= LEVEL:
        text += ". It differs beyond noise, but is not shown to be above the bar"
    if word.get("control_effect") is not None:
        text += (
            ". Words of like frequency have a median effect of {control_effect:.2f}, and "
            "{control_percentile:.0f}% of them a smaller one"
        ).format(**word)
    return text + "."


def share(sense: Mapping[str, Any], number: int, of: str = "") -> str:
    """A sense's share in a period, with its 95% interval: 46% (39–53)."""
    value, low, high = (sense[f"shares{end}"][number] for end in ("", "_low", "_high"))
    return "–" if value is None else f"{value:.0%}{of} ({100 * low:.0f}–{100 * high:.0f})"


def sense_change(sense: Mapping[str, Any], periods: Sequence[Mapping[str, Any]]) -> str:
    """Whether it was gained or lost, and in a timeline, when."""
    if not sense["fate"] or len(periods) == 2:
        return sense["fate"] or ""
    (name,) = (p["name"] for p in periods if p["label"] == sense["change_period"])
    return f"{sense['fate']} in {period(name)}"


def shift(word: Mapping[str, Any]) -> str:
    """The sentence to cite: how a sense's share grew."""
    senses = word["senses"]
    if len(senses) < 2:
        if senses and sum(senses[0]["uses"]) >= 2 * USES_PER_GROUP:
            return "The sampled uses do not fall into distinct senses."
        return "Too few of its uses were sampled to look for senses." * bool(senses)
    sense, first, last = grown(senses)
    then, now = (during(word["periods"][number]["name"]) for number in (first, last))
    said = f"The sense “{sense['name']}” was {share(sense, first, ' of uses')} {then}"
    said += f", and {share(sense, last)} {now}" * (first != last) + "."
    if stratum := word["stratify"]:
        said += f" These shares are of all the text; the effect compares within each {stratum}."
    return said


def grown(senses: Sequence[Mapping[str, Any]]) -> tuple[Mapping[str, Any], int, int]:
    """The sense that grew most clearly, and the two periods whose intervals show that best."""
    known = [number for number, value in enumerate(senses[0]["shares"]) if value is not None]
    pairs = list(combinations(known, 2)) or [(known[0], known[0])]
    return max(
        ((sense, *pair) for sense in senses for pair in pairs),
        key=lambda found: found[0]["shares_low"][found[2]] - found[0]["shares_high"][found[1]],
    )


def during(label: str) -> str:
    return ("" if label.startswith("..") else "from " if label.endswith("..") else "in ") + period(
        label
    )


def date(word: Mapping[str, Any], span: str = "95% range ") -> str:
    """A marked word's change point, and its range where that is wider."""
    name = "change_period" if word["change_point"] is None else "change_point"
    when, low, high = (word.get(name + end) for end in ("", "_low", "_high"))
    return f"{when}" + f" ({span}{low} to {high})" * (low != high)


def period(label: str) -> str:
    """A range of years as it is written in prose."""
    if not (match := re.fullmatch(r"(-?\d+)?\.\.(-?\d+)?", label)):
        return label
    first, last = match.groups()
    if first and last:
        return f"{first} to {last}" if "-" in label else f"{first}–{last}"
    return f"{first} on" if first else f"up to {last}" if last else "all years"


def citation(example: Mapping[str, Any]) -> str:
    return " · ".join(filter(None, (example["description"], example["date"], example["name"])))
