"""What some languages need beyond the general rules, and how to tell that a text is in one."""

import numpy as np
import polars as pl

from senseshift.runtime.arrays import Ints
from senseshift.runtime.errors import note

_ELIDED = {
    "fr": "[cdjlmnst]|(?:jus|lors|puis|quoi)?qu",
    "it": "[cdlmnstv]|gl|un|(?:a|da|de|ne|su|co|que|be)ll|quest|sant|tutt|anch|dov|co[ms]|senz|"
    "(?:ness|qualc|ciasc)un|quand|mezz",
    "ca": "[dlmnst]",
}
_DOTLESS = ("tr", "az")
_GERSHAYIM = r'(\p{Hebrew})["”](\p{Hebrew}\p{M}*(?:\W|$))'

# What a share of the vocabulary looks like without the option, and how large a share is plain.
_SIGNS = (
    (r"(?i)^(?:dell|nell|all|sull|dall)'\p{L}", 0.004, "Italian", "it"),
    (r"(?i)^(?:l|d|qu)'\p{L}{2}", 0.015, "French or Italian", "fr, or it,"),
    ("i\u0307|ı", 0.05, "Turkish or Azeri", "tr, or az,"),
    (r"^\p{Hebrew}", 0.3, "Hebrew", "he"),
)


def elided_bytes(forms: pl.Series, language: str) -> Ints | None:
    """For each form, the length of a word that leans on the rest, such as l' in l'homme."""
    if language not in _ELIDED:
        return None
    first = forms.str.extract(rf"(?i)^((?:{_ELIDED[language]})['’])\p{{L}}")
    return first.str.len_bytes().fill_null(0).to_numpy().astype(np.uint32)


def with_own_marks(texts: pl.Series, language: str) -> pl.Series:
    """Hebrew is often typed with a quotation mark for the gershayim inside an acronym."""
    return texts.str.replace_all(_GERSHAYIM, "$1״$2") if language == "he" else texts


def own_spelling(words: pl.Series, language: str, lowering: bool) -> pl.Series:
    if language in _DOTLESS and lowering:
        return words.str.normalize("NFC").str.replace_many({"İ": "i", "I": "ı"})
    if language == "he":
        return with_own_marks(words, language).str.replace_all(r"(\p{Hebrew})'", "$1׳")
    return words


def suggest_language(words: pl.Series) -> None:
    for pattern, least, name, code in _SIGNS:
        if (count := int(words.str.contains(pattern).sum())) > max(least * len(words), 1):
            note(
                f"The text looks like {name}: {count:,} of its words may be split or spelled "
                f"wrongly. Give --language {code} for the language's own rules."
            )
            return
