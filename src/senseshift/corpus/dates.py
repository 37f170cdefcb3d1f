"""Finds the year in a date, however it is spelled, or in a file's path."""

import re
import unicodedata
from datetime import datetime, timedelta

from senseshift.corpus.documents import Metadata

DATE_COLUMNS = ("year", "date", "datefrom", "created_utc", "created_at", "timestamp")

_LONGEST = 100
_NUMBER = re.compile(r"(-?\d{1,14})(?:[.,]\d*)?")
_THOUSANDS = re.compile(r"-?[12][., ]\d{3}")
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?e\+?\d{1,2}")
_COMPACT = re.compile(r"([12]\d{3})(?:0\d|1[0-2])(?:[0-3]\d(?:t?\d{6}z?)?)?")
_ISO_DATE = re.compile(r"-\d{1,4}(?=-\d\d-\d\d)|-?\d{4}(?=-\d\d-\d\d(?!\d))")
_ROUGHLY = re.compile(r"^(?:c|ca|circa|about|around|um|~)\.? ?(?=[-\d])|[\[\]()?]")
_BEFORE_CHRIST = re.compile(r"\b(?:b\.? ?c\.?(?:e\.?)?|[va]\. ?chr?\.?)$|(?<=\d)bce?$")
_AFTER_CHRIST = re.compile(r"^a\.?d\.? ?| ?(?:a\.?d|c\.?e|n\. ?chr)\.?$")
_TIME = re.compile(r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?(?:gmt|utc)?[-+]\d\d:?\d\d)?")
_FOUR_DIGITS = re.compile(r"(?<!\d)\d{4}(?!\d)")
_IN_NAME = re.compile(r"(?<![0-9])(1[0-9]{3}|20[0-9]{2})(?:[01][0-9][0-3][0-9])?(?![0-9])(s\b)?")


def parse_year(text: str) -> int | None:
    """The year, or None where there is none or more than one. Years before Christ are negative."""
    if len(text) > _LONGEST:
        return None
    text = " ".join(unicodedata.normalize("NFKC", text).lower().replace("−", "-").split())
    text, before_christ = _BEFORE_CHRIST.subn("", _ROUGHLY.sub("", text.strip("[(")))
    year = _year(_AFTER_CHRIST.sub("", text).strip())
    return -abs(year) if year and before_christ else year


def date_column(columns: list[str]) -> str | None:
    """The column whose name says that it holds the dates."""
    named = {column.strip().lower(): column for column in reversed(columns)}
    return next((named[name] for name in DATE_COLUMNS if name in named), None)


def with_year(metadata: Metadata) -> Metadata:
    """Add a `year` where there is only a date."""
    column = date_column(list(metadata))
    if column is None or column.strip().lower() == "year":
        return metadata
    year = parse_year(metadata[column] or "")
    return {**metadata, "year": None if year is None else str(year)}


def years_in_path(path: str) -> list[int]:
    """The years from 1000 to 2099 that a path may mean, the likeliest first.

    A file's name goes before its folders, but a decade such as `1880s` rules out other years.
    """
    found = [match for part in reversed(path.split("/")) for match in _IN_NAME.finditer(part)]
    years = list(dict.fromkeys(int(match[1]) for match in found if not match[2]))
    if decades := [int(match[1]) for match in found if match[2]]:
        span = 100 if decades[0] % 100 == 0 else 10
        return [year for year in years if 0 <= year - decades[0] < span] or decades[:1]
    return years


def _year(text: str) -> int | None:
    if _THOUSANDS.fullmatch(text):
        return int(re.sub("[., ]", "", text))
    if _EXPONENT.fullmatch(text):
        text = str(round(float(text)))
    if number := _NUMBER.fullmatch(text):
        text, digits = number[1], len(number[1].lstrip("-"))
        if digits <= 4:
            return int(text)
        if digits in (9, 10, 13):  # seconds or milliseconds since 1970
            seconds = int(text) // (1000 if digits == 13 else 1)
            return (datetime(1970, 1, 1) + timedelta(seconds=seconds)).year
    if compact := _COMPACT.fullmatch(text):
        return int(compact[1])
    if iso := _ISO_DATE.match(text):
        return int(iso.group())
    years = set(_FOUR_DIGITS.findall(_TIME.sub(" ", text)))
    return int(years.pop()) if len(years) == 1 else None
