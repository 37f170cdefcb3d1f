from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from senseshift.read.dates import parse_year

SPELLINGS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y %H:%M", "%d.%m.%Y", "%B %Y", "%Y%m%d", "%Y-%m"]
SPELLINGS += ["%a, %d %b %Y %H:%M:%S +0100", "%Y-%m-%dT%H:%M:%S.%f-05:00", "%Y%m%d%H%M%S"]
YEARS = {
    1625: ["1625.", " 1625,0", "1,625", "c. 1625", "[1625?]", "１６２５", "1.625e3", "1625/26"],
    -200: ["-200", "−200", "200 BC", "c. 200 B.C.E.", "-0200-03-01", "200 v. Chr."],
    79: ["79", "AD 79", "79 CE", "0079-08-24"],
    1880: ["1880s"],
    2000: ["2,000", "2.000"],
    None: ["", "n.d.", "12/03/50", "1850-1860", "43831", "19th century", "9" * 5000],
}


@pytest.mark.parametrize("year", YEARS)
def test_spellings(year):
    assert [parse_year(text) for text in YEARS[year]] == [year] * len(YEARS[year])


@given(st.datetimes(datetime(1000, 1, 1), datetime(2100, 1, 1)), st.sampled_from(SPELLINGS))
def test_any_date_gives_its_year(moment, spelling):
    assert parse_year(moment.strftime(spelling)) == moment.year


@given(st.datetimes(datetime(2002, 1, 1), datetime(2100, 1, 1)), st.sampled_from([1, 1000]))
def test_time_since_1970(moment, per_second):
    assert parse_year(str(int(moment.replace(tzinfo=UTC).timestamp() * per_second))) == moment.year
