"""Finds where tokens that were made elsewhere stand in their sentence."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from senseshift.read.documents import Sentence, Span

_PIECE = re.compile(r"[^\s!-/:-@\[-`{-~‘-‟«»—–…]+")
_LETTER = re.compile(r"[^\W_]")


def joined(words: Sequence[str]) -> Sentence:
    """The sentence that these words make, with a space between each two."""
    spans, start = [], 0
    for word in words:
        spans.append((start, start + len(word)))
        start += len(word) + 1
    return Sentence(" ".join(words), words, spans)


def locate(text: str, tokens: Sequence[str]) -> list[Span]:
    """Each token's start and end. One that was rewritten, such as a stem, gets its word's."""
    spans = _in_order(text, tokens, 0, len(text), may_skip=False)
    return _by_likeness(text, tokens) if spans is None else spans


def _in_order(
    text: str, tokens: Sequence[str], at: int, end: int, may_skip: bool
) -> list[Span] | None:
    spans = []
    for token in tokens:
        start = text.find(token, at, end)
        if start < 0 or (not may_skip and _LETTER.search(text, at, start)):
            return None
        at = start + len(token)
        spans.append((start, at))
    return spans


def _by_likeness(text: str, tokens: Sequence[str]) -> list[Span]:
    """Tokens that equal words of the text anchor the rest, which share out what lies between."""
    pieces = [match.span() for match in _PIECE.finditer(text)]
    words = [text[start:end].lower() for start, end in pieces]
    spans: list[Span] = []
    matcher = SequenceMatcher(None, words, [token.lower() for token in tokens])
    for verdict, first, last, first_token, last_token in matcher.get_opcodes():
        between, rest = pieces[first:last], tokens[first_token:last_token]
        start = pieces[first - 1][1] if first else 0
        end = pieces[last][0] if last < len(pieces) else len(text)
        if verdict == "equal" or len(between) == len(rest):
            spans += between
        elif (found := _in_order(text, rest, start, end, may_skip=True)) is not None:
            spans += found
        else:
            spans += _shared_out(text, rest, between or [(start, end)])
    return spans


def _shared_out(text: str, tokens: Sequence[str], pieces: Sequence[Span]) -> list[Span]:
    """Each token takes the next piece that starts as it does, or else the very next."""
    spans, at = [], 0
    for token in tokens:
        ahead = range(at, min(at + 10, len(pieces)))
        alike = (n for n in ahead if text[slice(*pieces[n])].lower().startswith(token[:3].lower()))
        chosen = next(alike, min(at, len(pieces) - 1))
        spans.append(pieces[chosen])
        at = chosen + bool(_LETTER.search(token))
    return spans
