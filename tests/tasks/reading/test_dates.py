"""Dates whose century, order of parts or zone must be worked out."""

from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.tasks import InputError
from memgp.tasks.reading.series_file import read_series_file


def read(folder, times, order=1):
    rows = [f'"{time}",{at}.5' for at, time in enumerate(times)]
    (folder / "s.csv").write_text("\n".join(["when,level", *rows[::order]]))
    found = read_series_file(folder / "s.csv")
    assert list(found.series.values) == [at + 0.5 for at in range(len(times))]
    assert found.doubt is None
    return str(found.interval)


def days(first, count=45):
    return [first + timedelta(at) for at in range(count)]


def months(year, count):
    return [date(year + at // 12, at % 12 + 1, 1) for at in range(count)]


def hours(change, before, after):
    """Thirty hours around a change of the clocks. A zone is its hours ahead of UTC, and its name."""
    zones = [timezone(timedelta(hours=ahead), name) for ahead, name in (before, after)]
    return [(change + timedelta(hours=at)).astimezone(zones[at >= 0]) for at in range(-12, 18)]


def ordinal(day):
    ending = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}.get(day.day, "th")
    return f"{day.day}{ending}"


DENVER_AUTUMN = hours(datetime(2021, 11, 7, 8, tzinfo=UTC), (-6, "MDT"), (-7, "MST"))
OSLO_SPRING = hours(datetime(2022, 3, 27, 1, tzinfo=UTC), (1, "CET"), (2, "CEST"))
LONDON_AUTUMN = hours(datetime(2022, 10, 30, 1, tzinfo=UTC), (1, "BST"), (0, "GMT"))
LATE_SUMMER = days(date(2021, 8, 10))
UNEVEN = [date(2011, 1, 5) + timedelta(at * (at + 1) // 2) for at in range(30)]

FORMS = {
    "months through 1969": ([f"{month:%b %y}" for month in months(1967, 40)], "month"),
    "months of 130 years": ([f"{month:%b-%y}" for month in months(1890, 1560)], "month"),
    "days through 1900, with no leap day": ([f"{day:%d.%m.%y}" for day in days(date(1900, 2, 1))], "day"),
    "days through 2000, with one": ([f"{day:%d.%m.%y}" for day in days(date(2000, 2, 1))], "day"),
    "uneven, with the year first": ([f"{day:%y/%m/%d}" for day in UNEVEN], "None"),
    "uneven, with the year last": ([f"{day:%d/%m/%y}" for day in UNEVEN], "None"),
    "August 21st": ([f"{day:%B} {ordinal(day)}, {day.year}" for day in LATE_SUMMER], "day"),
    "21st of August": ([f"{ordinal(day)} of {day:%B %Y} at 9:30" for day in LATE_SUMMER], "day"),
    "Sept.": ([f"{day:%b. %d, %Y}".replace("Sep", "Sept") for day in LATE_SUMMER], "day"),
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("times", "interval"), FORMS.values(), ids=FORMS)
def test_dates_are_read_as_they_are_meant(times, interval, order, tmp_path):
    assert read(tmp_path, times, order) == interval


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.sampled_from([1925, 1968, 1999, 2011, 2030, 2068]),
    st.integers(0, 30),
    st.sampled_from(["%y/%m/%d", "%y.%m.%d", "%y-%m-%d", "%d/%m/%y", "%m/%d/%y", "%d-%b-%y", "%B %d, %y"]),
    st.sampled_from([1, -1]),
)
def test_years_of_two_digits_run_on_through_any_new_year(tmp_path, year, late, form, order):
    times = [f"{day:{form}}" for day in days(date(year, 12, 1) + timedelta(late))]
    assert read(tmp_path, times, order) == "day"


@pytest.mark.parametrize("times", [DENVER_AUTUMN, OSLO_SPRING, LONDON_AUTUMN], ids=["Denver", "Oslo", "London"])
@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d %H:%M GMT%z",
        "%Y-%m-%d %H:%M:%S UTC%z",
        "%Y-%m-%d %H:%M %Z",
        "%m/%d/%Y %I:%M %p %Z",
        "%Y-%m-%d %H:%M:%S %z %Z",
        "%Y-%m-%dT%H:%M%z[Some/Place]",
        "%a %b %d %Y %H:%M:%S GMT%z (The Long Name Of Some Standard Time)",
    ],
)
def test_hours_stay_even_as_the_clocks_change(times, form, tmp_path):
    assert read(tmp_path, [f"{time:{form}}" for time in times]) == "hour"


def test_an_offset_may_be_whole_hours(tmp_path):
    times = [f"{time:%Y-%m-%d %H:%M} GMT{time.utcoffset() // timedelta(hours=1):+}" for time in DENVER_AUTUMN]
    assert read(tmp_path, times) == "hour"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("times", "cause"), [(DENVER_AUTUMN, "clocks go back"), (OSLO_SPRING, "clocks go forward")])
def test_a_change_of_the_clocks_with_no_zone_is_named(times, cause, order, tmp_path):
    with pytest.raises(InputError, match=f"{cause}.*in UTC"):
        read(tmp_path, [f"{time:%Y-%m-%d %H:%M}" for time in times], order)


def test_a_repeated_hour_at_noon_is_not_blamed_on_the_clocks(tmp_path):
    times = [f"{time:%Y-%m-%d %H:%M%z}" for time in OSLO_SPRING]
    with pytest.raises(InputError, match="A row is missing, repeated or out of order"):
        read(tmp_path, [*times[:24], *times[23:]])


def test_a_refusal_says_how_doubtful_dates_were_read(tmp_path):
    with pytest.raises(InputError, match=r"Sep-01 follows Aug-31\. They were read as 2001-09 and 2031-08"):
        read(tmp_path, [f"{day:%b-%d}" for day in LATE_SUMMER])
