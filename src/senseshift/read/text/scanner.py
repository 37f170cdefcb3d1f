"""Kernels that find the words in UTF-8 text and number them."""

import sys
import unicodedata
from functools import cache

import numpy as np
import polars as pl

from senseshift.runtime.arrays import Ints
from senseshift.runtime.compiled import kernel

# What a character does. From INSIDE on it continues a word, and from DIGIT on it also starts one.
OUTSIDE, APOSTROPHE, PREFIX, EMOJI, INSIDE, DIGIT, LETTER = range(7)
EMOJI_PATTERN = r"[\p{Emoji_Presentation}[\p{Extended_Pictographic}&&[^\x00-\u25ff]]]"
_JOINER, _FLAGS, _TONES = 0x200D, (0x1F1E6, 0x1F1FF), (0x1F3FB, 0x1F3FF)

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)  # Knuth's multiplier for hashing
_FIRST_TABLE_BITS = 17
_LINE_END = ord("\n")


@cache
def character_roles(pretokenized: bool, social: bool, hebrew: bool) -> Ints:
    """The role of each code point. With `social`, emoji are words, and # and @ start one."""
    roles = np.full(sys.maxunicode + 1, LETTER, np.uint8)
    if pretokenized:
        # Other spaces, such as the no-break one, are the user's own and stay inside a token.
        roles[list(b" \t\r\n")] = OUTSIDE
        return roles
    characters = np.arange(len(roles), dtype=np.uint32).view("U1")
    roles[~np.strings.isalpha(characters)] = DIGIT
    roles[~np.strings.isalnum(characters)] = OUTSIDE
    # Marks, joiners and soft hyphens lie inside words. Only these planes have marks.
    planes = (*range(0x20000), *range(0xE0000, 0xE1000))
    roles[[code for code in planes if unicodedata.category(chr(code))[0] == "M"]] = INSIDE
    roles[list(map(ord, "_\u200c\u200d\xad"))] = INSIDE
    roles[list(map(ord, "'’"))] = APOSTROPHE
    if hebrew:
        roles[list(map(ord, "׳״"))] = INSIDE
    if social:
        symbols = np.r_[0x2300:0x2C00, 0x1F000:0x1FB00]
        pictures = pl.Series(characters[symbols]).str.contains(EMOJI_PATTERN).to_numpy()
        roles[symbols[pictures]], roles[list(b"#@")] = EMOJI, PREFIX
    return roles


@kernel
def find_words(text: Ints, starts: Ints, roles: Ints) -> tuple[Ints, Ints]:
    """Each word's start and end byte in its sentence, and the number of words in each sentence."""
    spans = np.empty((len(text) // 2 + len(starts), 2), np.uint32)
    lengths, count = np.zeros(len(starts) - 1, np.int64), 0
    for sentence in range(len(lengths)):
        first, end, before = starts[sentence], starts[sentence + 1], count
        at, last = first, -1
        while at < end:
            role, size = _character(text, at, roles)
            start, at = at, at + size
            if role >= DIGIT:
                at = _word_end(text, at, end, roles)
            elif role == EMOJI:
                at = _emoji_end(text, start, end, roles)
            elif role == PREFIX and start != last and _is_name(text, at, end, roles):
                at = _word_end(text, at, end, roles)
            else:
                continue
            spans[count, 0], spans[count, 1] = start - first, at - first
            count, last = count + 1, at if role >= DIGIT else -1
        lengths[sentence] = count - before
    return spans[:count], lengths


@kernel
def _word_end(text: Ints, at: int, end: int, roles: Ints) -> int:
    while at < end:
        role, size = _character(text, at, roles)
        if role < INSIDE and not (
            role == APOSTROPHE
            and at + size < end
            and _character(text, at + size, roles)[0] == LETTER
        ):
            break
        at += size
    return at


@kernel
def _is_name(text: Ints, at: int, end: int, roles: Ints) -> bool:
    """Whether a hashtag or a handle starts here. #1 is a number, and C# has no word after it."""
    while at < end:
        role, size = _character(text, at, roles)
        if role == LETTER or role < INSIDE:
            return role == LETTER
        at += size
    return False


@kernel
def _emoji_end(text: Ints, at: int, end: int, roles: Ints) -> int:
    """A picture may have several characters: a skin tone, joined others, or a flag's two."""
    first, size = code_point(text, at)
    at, previous, half_flag = at + size, first, _FLAGS[0] <= first <= _FLAGS[1]
    while at < end:
        code, size = code_point(text, at)
        other_half = half_flag and _FLAGS[0] <= code <= _FLAGS[1]
        modifier = code in (0xFE0E, 0xFE0F, _JOINER) or 0xE0020 <= code <= 0xE007F
        joined = previous == _JOINER and roles[code] == EMOJI
        if not (other_half or modifier or joined or _TONES[0] <= code <= _TONES[1]):
            break
        at, previous, half_flag = at + size, code, False
    return at


def number_words(text: Ints, starts: Ints, spans: Ints, lengths: Ints) -> tuple[Ints, pl.Series]:
    """Each word's number, in order of first use, and the distinct words."""
    bits = _FIRST_TABLE_BITS
    while True:
        tokens, forms, complete = _number_words(text, starts, spans, lengths, bits)
        if complete:
            return tokens, pl.Series([forms.tobytes().decode()]).str.split("\n")[0].head(-1)
        bits += 2


@kernel
def _number_words(
    text: Ints, starts: Ints, spans: Ints, lengths: Ints, bits: int
) -> tuple[Ints, Ints, bool]:
    """Gives up when its hash table is crowded. A small one stays in the processor's cache."""
    keys, numbers = np.zeros(1 << bits, np.int64), np.empty(1 << bits, np.int32)
    tokens, forms = np.empty(len(spans), np.int32), np.empty(len(text) + len(spans), np.uint8)
    bounds = np.zeros(len(keys), np.int64)
    position = distinct = 0
    for sentence in range(len(lengths)):
        for _ in range(lengths[sentence]):
            start = starts[sentence] + spans[position, 0]
            size, key = starts[sentence] + spans[position, 1] - start, 0
            for offset in range(size):
                key = key * 257 + text[start + offset] + 1
            if size > 7:  # up to here the key is the word itself; a negative one is a hash
                key |= -(1 << 62)
            slot = np.int64(np.uint64(key) * _GOLDEN_RATIO >> np.uint64(64 - bits))
            while keys[slot] and not (
                keys[slot] == key
                and (key > 0 or _is_form(text, start, size, forms, bounds[numbers[slot]]))
            ):
                slot = (slot + 1) & (len(keys) - 1)
            if not keys[slot]:
                if distinct > 0.7 * len(keys):
                    return tokens, forms, False
                form = bounds[distinct]
                for offset in range(size):
                    forms[form + offset] = text[start + offset]
                forms[form + size], bounds[distinct + 1] = _LINE_END, form + size + 1
                keys[slot], numbers[slot] = key, distinct
                distinct += 1
            tokens[position] = numbers[slot]
            position += 1
    return tokens, forms[: bounds[distinct]], True


@kernel
def _is_form(text: Ints, start: int, size: int, forms: Ints, form: int) -> bool:
    for offset in range(size):
        if forms[form + offset] != text[start + offset]:
            return False
    return bool(forms[form + size] == _LINE_END)


@kernel
def _character(text: Ints, at: int, roles: Ints) -> tuple[int, int]:
    """The role of the character that starts at this byte, and its number of bytes."""
    code, size = code_point(text, at)
    return roles[code], size


@kernel
def code_point(text: Ints, at: int) -> tuple[int, int]:
    code, size = np.int64(text[at]), 1
    if code >= 0x80:
        size = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
        code &= 0x7F >> size
        for offset in range(1, size):
            code = code << 6 | text[at + offset] & 0x3F
    return int(code), size
