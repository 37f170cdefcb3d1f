"""Which phrases the user asks for."""

from collections.abc import Sequence
from dataclasses import replace

from senseshift.options.reading import Reading
from senseshift.read.formats.wordlists import read_words
from senseshift.read.text.tokenizer import words_in
from senseshift.runtime.errors import listing, note

AUTO = "auto"


def with_phrases(reading: Reading, targets: Sequence[str] = ()) -> Reading:
    """With its `phrases` as a list, which has those among the targets, and perhaps `AUTO`."""
    given = reading.phrases
    entries = [AUTO] if isinstance(given, str) and given == AUTO else []
    if given is not None and not entries:
        entries = read_words(given, reading)
    kept = [e for e in entries if e == AUTO or len(words_in(e, reading)) > 1]
    if single := sorted(set(entries) - set(kept)):
        note(f"--phrases lists {len(single):,} single words, which stay so: {listing(single, 5)}.")
    kept += [target for target in targets if len(words_in(target, reading)) > 1]
    return replace(reading, phrases=list(dict.fromkeys(kept)) or None)
