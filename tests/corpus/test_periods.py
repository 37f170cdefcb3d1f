import polars as pl
import pytest

from senseshift import InputError
from senseshift.corpus.periods import divide, parse_periods
from senseshift.errors import collect_notes
from senseshift.options.reading import Division

TABLE = pl.DataFrame(
    {
        "Year": ["-1", "0", "1899-12-31", "1900", None, "1946"],
        "party": ["Whig", "whig ", "Tory", "Other", "Tory", "Whig"],
        "text": ["a b", "a", "b b", "c", "d", "a"],
    }
)


@pytest.fixture
def parts(encoded):
    return lambda **options: divide(encoded(TABLE), Division(**options), [])


def test_ranges_include_both_ends_and_may_be_open(parts):
    with collect_notes() as notes:
        found = parts(by="year", periods="..-1, 0..1899,1946..")
    assert [(part.label, part.documents.tolist()) for part in found] == [
        ("..-1", [0]),
        ("0..1899", [1, 2]),
        ("1946..", [5]),
    ]
    assert "1 documents with no year" in notes[0]
    assert "1 documents that are in none" in notes[1]


def test_groups_count_their_words(parts):
    whig, tory = parts(by="party", groups="Whig,Tory")
    assert (whig.counts.tolist(), whig.document_counts.tolist()) == ([3, 1, 0, 0], [3, 1, 0, 0])
    assert (tory.counts.tolist(), tory.document_counts.tolist()) == ([0, 2, 0, 1], [0, 1, 0, 1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "date", "periods": "..0,1.."}, "no column 'date'.*'Year', 'party'"),
        ({"by": "year", "periods": "..0,2000.."}, "2000.. is empty.*from -1 to 1946"),
        ({"by": "party", "periods": "..0,1.."}, "holds no years.*--groups"),
        ({"by": "party", "groups": "Whig,Green"}, "'Green' is empty.*'Tory'"),
        ({"by": "party", "groups": "Whig,whig"}, "twice"),
    ],
)
def test_a_division_that_cannot_be_made(parts, options, message):
    with pytest.raises(InputError, match=message):
        parts(**options)


@pytest.mark.parametrize(
    ("text", "message"),
    [("..1900,1900..", "overlap"), ("1900..1800", "ends before"), ("early", "not a range")],
)
def test_bad_periods(text, message):
    with pytest.raises(InputError, match=message):
        parse_periods(text)
