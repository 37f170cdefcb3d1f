"""The sentences that the page and the terminal share."""

from collections.abc import Mapping
from typing import Any

STATUS = {
    "new": "New: not found at first, so there is no earlier meaning to compare.",
    "lost": "Lost: not found at the end, so there is no later meaning to compare.",
    "too_rare": "Too rare to score. Name it with --targets, or lower --min-count.",
    "absent": "Absent: not found in any period.",
}
SIGNALS = {
    "usage": "how far its contexts moved, beyond noise",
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
        text += f" from {word['change_period']} on" + {
            "abrupt": ", abruptly",
            "gradual": ", gradually",
        }.get(word["shape"], "")
    text += "" if word["tested"] else " (untested)"
    text += ". Rank {rank:,}, score {score:.3f}".format(**word)
    if word.get("encoder_score") is not None:
        text += f", with the encoder {word['encoder_score']:.3f}"
    if word["tested"]:
        text += (
            "; effect {effect:.2f} (95% interval {effect_low:.2f} to {effect_high:.2f}), "
            "p = {p_value:.2g}, q = {q_value:.2g}"
        ).format(**word)
    return text + "."


def citation(example: Mapping[str, Any]) -> str:
    return " · ".join(filter(None, (example["description"], example["date"], example["name"])))


def methods(run: Mapping[str, Any]) -> tuple[str, list[str]]:
    """A paragraph to paste into a paper, and the works that it cites."""
    settings, periods = run["settings"], run["periods"]
    sizes = [p["label"] + (f" ({p['tokens']:,} tokens)" if p["tokens"] else "") for p in periods]
    parts = [
        f"We compared {', '.join(sizes[:-1])} and {sizes[-1]} with senseshift {run['versions']['senseshift']}."
    ]
    if run["trained"]:
        parts.append(_training(settings, periods))
    landmarks = {"stable": "least changed", "all": "shared"}.get(
        str(settings["landmarks"]), "chosen"
    )
    parts.append(
        f"The spaces were aligned by orthogonal Procrustes (Schönemann 1966) on {run['landmark_count']:,} "
        f"{landmarks} words. The signals ({', '.join(settings['signals'])}) voted by their empirical "
        "distributions (Gruppi, Adalı and Chen 2020)."
    )
    if run["tested"]:
        within = f" within each {settings['stratify']}" if settings["stratify"] else ""
        search = ", searching for the best date anew each time" if len(periods) > 2 else ""
        parts.append(
            "Each use of a word was represented by the words around it in a space trained on all "
            "the text, less the drift common to all words. The distance between mean uses was "
            f"tested by permuting {run['units']}{within}{search}, with sequential stopping (Besag and "
            "Clifford 1991) and control of the false discovery rate (Benjamini and Hochberg 1995)."
        )
    parts.append(run["verdict"])
    if settings["encoder"]:
        parts.append(
            f"The uses of selected words were also embedded with {settings['encoder']} (layer "
            f"{settings['encoder_layer']}), which ordered those words and took no part in the test."
        )
    paragraph = " ".join(parts)
    return paragraph, [work for cited, work in REFERENCES.items() if cited in paragraph]


def _training(settings: Mapping[str, Any], periods: Any) -> str:
    model, epochs = (
        settings["model"],
        sorted({p.get("epochs") or settings["epochs"] for p in periods}),
    )
    facts = [f"{settings['dim']} dimensions", f"window {settings['window']}"]
    if model in ("skipgram", "cbow"):
        facts.append(f"{settings['negative']} negative samples")
    if model != "counts":
        facts.append(" to ".join(map(str, sorted({epochs[0], epochs[-1]}))) + " epochs")
    facts += [f"minimum count {settings['min_count']}", f"seed {settings['seed']}"]
    averaged = (
        f", averaged over {settings['seeds']} trainings" if (settings["seeds"] or 1) > 1 else ""
    )
    name = MODELS.get(model, model)
    return f"Each period's word vectors were made by {name}, with {', '.join(facts)}{averaged}."


MODELS = {
    "skipgram": "skip-gram (Mikolov et al. 2013)",
    "cbow": "CBOW (Mikolov et al. 2013)",
    "glove": "GloVe (Pennington, Socher and Manning 2014)",
    "counts": "a truncated SVD of reweighted co-occurrence counts",
}
REFERENCES = {
    "Benjamini and Hochberg": "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery rate: a "
    "practical and powerful approach to multiple testing. Journal of the Royal Statistical Society B 57(1).",
    "Besag and Clifford": "Besag, J. and Clifford, P. (1991). Sequential Monte Carlo p-values. Biometrika 78(2).",
    "Gruppi": "Gruppi, M., Adalı, S. and Chen, P.-Y. (2020). SChME at SemEval-2020 Task 1: a model "
    "ensemble for detecting lexical semantic change. Proceedings of SemEval-2020.",
    "Mikolov": "Mikolov, T., Sutskever, I., Chen, K., Corrado, G. and Dean, J. (2013). Distributed "
    "representations of words and phrases and their compositionality. Advances in Neural "
    "Information Processing Systems 26.",
    "Pennington": "Pennington, J., Socher, R. and Manning, C. (2014). GloVe: global vectors for word "
    "representation. Proceedings of EMNLP 2014.",
    "Schönemann": "Schönemann, P. (1966). A generalized solution of the orthogonal Procrustes problem. "
    "Psychometrika 31(1).",
}
