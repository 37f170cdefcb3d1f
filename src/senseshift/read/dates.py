"""Finds the year in a date, however it is spelled, or in a file's path."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from senseshift.read.documents import Metadata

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
# Project Gutenberg's, the Library of Congress's, and those that Spark and Arrow give to parts.
_SERIAL_NUMBERS = re.compile(r"(?:^|(?<=/))(?:pg\d+|sn\d{8}|seq-\d+|part-\d[^/]*\.parquet)")
_EBOOK_NUMBER = re.compile(r"(?:^|(?<=/))(\d+)(?:/\1)?(-[08h])?(?=\.[^/]*$)")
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
    dates = {key.strip().lower(): value for key, value in metadata.items()}
    if dates.get("year") or not (names := [name for name in DATE_COLUMNS if name in dates]):
        return metadata
    years = (parse_year(dates[name] or "") for name in names)
    year = next((str(year) for year in years if year is not None), None)
    return {
        **metadata,
        next((key for key in metadata if key.strip().lower() == "year"), "year"): year,
    }


def column_years(values: Iterable[str]) -> dict[str, int | None]:
    """As `parse_year`, but a short number is read as the column's long ones are."""
    years = {value: parse_year(value) for value in values}
    numbers = {
        value: int(found[1]) for value in years if (found := _NUMBER.fullmatch(value.strip()))
    }
    digits = [len(str(abs(number))) for number in numbers.values()]
    if any(11 <= count <= 13 for count in digits) and not {9, 10} & set(digits):
        return years | {
            v: _unix_year(n // 1000) for v, n in numbers.items() if years[v] is None or not n
        }
    if 2 * sum(is_day_number(value) for value in numbers) > len(numbers):
        return years | dict.fromkeys(numbers)
    return years


def is_day_number(text: str) -> bool:
    """A spreadsheet counts days from 1900. No calendar in common use has reached the year 3000."""
    number = _NUMBER.fullmatch(text.strip())
    return number is not None and 3000 <= float(number[1]) < 100_000


def years_in_path(path: str, ebook: bool = False) -> list[int]:
    """The years from 1000 to 2099 that a path may mean, the likeliest first.

    A file's name goes before its folders, but a decade such as `1880s` rules out other years.
    The number of an `ebook` is no year. A folder goes before what may be one, as 2097-0.txt.
    """
    path = _SERIAL_NUMBERS.sub("", path)
    if (number := _EBOOK_NUMBER.search(path)) and (ebook or number[2]):
        others = years_in_path(path[: number.start()])
        if ebook or others:
            return others
    found = [match for part in reversed(path.split("/")) for match in _IN_NAME.finditer(part)]
    years = list(dict.fromkeys(int(match[1]) for match in found if not match[2]))
    if decades := [int(match[1]) for match in found if match[2]]:
        span = 100 if decades[0] % 100 == 0 else 10
        return [year for year in years if 0 <= year - decades[0] < span] or decades[:1]
    return years


def _unix_year(seconds: int) -> int:
    return int(np.datetime64(seconds, "s").astype("datetime64[Y]").astype(int)) + 1970


def _year(text: str) -> int | None:
    if _THOUSANDS.fullmatch(text):
        return int(re.sub("[., ]", "", text))
    if _EXPONENT.fullmatch(text):
        text = str(round(float(text)))
    if number := _NUMBER.fullmatch(text):
        text, digits = number[1], len(number[1].lstrip("-"))
        if digits <= 4:
            return None if is_day_number(text) else int(text)
        if 9 <= digits <= 13 + text.startswith("-"):  # seconds or milliseconds since 1970
            return _unix_year(int(text) // (1000 if digits > 10 else 1))
    if compact := _COMPACT.fullmatch(text):
        return int(compact[1])
    if iso := _ISO_DATE.match(text):
        return int(iso.group())
    years = set(_FOUR_DIGITS.findall(_TIME.sub(" ", text)))
    return int(years.pop()) if len(years) == 1 else None
