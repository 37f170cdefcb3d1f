"""Finds the year in a date, however it is spelled."""

import re

_NUMBER = re.compile(r"[-−]?\d{1,4}(?=(?:[.,]0*)?$)")
_FOUR_DIGITS = re.compile(r"(?<!\d)\d{4}(?!\d)")
_ISO_DATE = re.compile(r"-?\d{4}(?=-\d\d-\d\d)")


def parse_year(text: str) -> int | None:
    """The year, or None where there is none or more than one."""
    text = text.strip()
    if match := _NUMBER.match(text) or _ISO_DATE.match(text):
        return int(match.group().replace("−", "-"))
    years = set(_FOUR_DIGITS.findall(text))
    return int(years.pop()) if len(years) == 1 else None
