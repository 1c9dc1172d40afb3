"""Cells as dates. pandas finds each form and reads it; a whole column must keep to one form."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from .clocks import CLOCK, time_of_day

# What people add to a date and pandas does not read: the end of `1st`, `2nd of`, `Sept` and `Jan.`.
_FLOURISH = re.compile(r"(?<=\d)(st|nd|rd|th)\b( of)?|(?<=\bsep)t\b(\.(?= ))?|(?<=[a-z]{3})\.(?= )", re.I)
_PLAIN_NUMBER = re.compile(r"[-+]?\d*[.,]?\d*")
_LONGEST_DATE = 90
# The forms that pandas reads but does not guess, most of them with a year of two digits.
_UNGUESSED = (
    *("%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%m-%y", "%m-%d-%y", "%d-%b-%y", "%d %b %y", "%b-%y", "%b %y"),
    *("%m/%Y", "%Y/%m", "%b %Y", "%B %Y", "%b-%Y", "%Y %b", "%Y %B", "%Y-%b", "%YM%m"),
    *("%d %B %y", "%B-%y", "%B %y", "%b %d, %y", "%B %d, %y", "%y-%m-%d", "%y/%m/%d", "%y.%m.%d"),
)
# Dates that look like numbers, by their length.
_COMPACT = {
    6: ("%Y%m",),
    7: ("%Y.%m", "%m.%Y"),
    8: ("%Y%m%d",),
    10: ("%Y%m%d%H",),
    12: ("%Y%m%d%H%M",),
    14: ("%Y%m%d%H%M%S",),
}
_EPOCH_DIGITS = {9: 1, 10: 1, 12: 10**3, 13: 10**3, 16: 10**6, 19: 10**9}  # and the ticks in a second


class Moment(NamedTuple):
    """A time as the clock on the wall shows it, and how far that clock is ahead of UTC."""

    wall: datetime
    offset: timedelta = timedelta()


def is_date(cell: str) -> bool:
    return len(cell) <= _LONGEST_DATE and (is_season(cell) or bool(_forms(_day_and_clock(cell)[0])))


def is_season(cell: str) -> bool:
    """Whether the cell is like `2023-24`."""
    return bool(re.fullmatch(r"\d{4}[-/]\d\d", cell, re.ASCII)) and int(cell[5:]) == (int(cell[:4]) + 1) % 100


def read_dates(cells: list[str]) -> Iterator[list[Moment | None]]:
    """The cells in each form that the middle ones may have, with None where a cell does not fit it."""
    days, clocks = zip(*(_day_and_clock(cell[:_LONGEST_DATE]) for cell in cells), strict=True)
    forms = dict.fromkeys(form for day in days[len(days) // 2 :][:3] for form in _forms(day))
    for form in forms:
        dates = _parse(list(days), form)
        for reading in _with_centuries(dates) if "%y" in form else [dates]:
            yield [_moment(day, clock) for day, clock in zip(reading, clocks, strict=True)]


def read_numeric_dates(cells: list[str]) -> list[Moment]:
    """Cells such as 20240131, or Unix times, if all of them are; else nothing."""
    if len(set(map(len, cells))) == 1:
        for form in _COMPACT.get(len(cells[0]), ()):
            dates = [day for day in _parse(cells, form) if day and 1500 <= day.year < 2200]
            if len(dates) == len(cells):
                return [Moment(day) for day in dates]
    ticks = {_EPOCH_DIGITS.get(len(cell)) if cell.isdecimal() else None for cell in cells}
    if len(ticks) == 1 and (per_second := ticks.pop()):
        return [Moment(datetime(1970, 1, 1) + timedelta(seconds=int(cell) / per_second)) for cell in cells]
    return []


def _with_centuries(dates: list[datetime | None]) -> Iterator[list[datetime | None]]:
    """Years of two digits, each in the century that puts it nearest to the one before.

    The latest may be 20xx or 19xx. The two readings differ in whether the year 00 has a leap day.
    """
    years: list[int] = []
    for day in filter(None, dates):
        before = years[-1] if years else day.year
        years.append(day.year + 100 * round((before - day.year) / 100))
    for century in (2000, 1900):
        shift = century - max(years, default=0) // 100 * 100
        shifted = (year + shift for year in years)
        yield [_in_year(day, next(shifted)) if day else None for day in dates]


def _in_year(day: datetime, year: int) -> datetime | None:
    try:
        return day.replace(year=year)
    except ValueError:
        return None


def _day_and_clock(cell: str) -> tuple[str, str]:
    cell = _FLOURISH.sub("", cell)
    clock = CLOCK.search(cell)
    if clock:
        return cell[: clock.start()], clock[1]
    return _first_day_of_period(cell), ""


def _first_day_of_period(cell: str) -> str:
    """A quarter (`2024-Q1`, `Q1 2024`) or a week (`2024-W05`) as a date. Any other cell is left as it is."""
    text = re.sub(r"^(Q\d)[-/ ]?(\d{4})$", r"\2\1", cell.upper())
    with suppress(ValueError):
        if quarter := re.fullmatch(r"(\d{4})[-/ ]?Q([1-4])", text):
            return date(int(quarter[1]), 3 * int(quarter[2]) - 2, 1).isoformat()
        if week := re.fullmatch(r"(\d{4})[-/ ]?W(\d\d?)", text):
            return date.fromisocalendar(int(week[1]), int(week[2]), 1).isoformat()
    return cell


@lru_cache(1024)
def _forms(day: str) -> list[str]:
    """Every form that this date may be in."""
    if _PLAIN_NUMBER.fullmatch(day) or not re.search(r"\d\d", day):
        return []
    guesses = []
    with warnings.catch_warnings(action="ignore"), suppress(ValueError, ArithmeticError, re.error):
        # No one writes the year, then the day, then the month.
        for day_first in [False] if day[:4].isdecimal() else [False, True]:
            guesses.append(guess_datetime_format(day.title(), dayfirst=day_first) or "")
    forms = [form for form in guesses if "%Y" in form and re.search("%[mbB]", form)]
    # May is both a short name and a long one.
    forms += [form.replace("%B", "%b") for form in forms]
    if forms and re.fullmatch(r"\d{4}-\d\d-\d\d", day):
        return forms[:1]
    return [form for form in dict.fromkeys([*forms, *_UNGUESSED]) if _parse([day], form)[0]]


def _parse(cells: list[str], form: str) -> list[datetime | None]:
    try:
        dates = pd.to_datetime(cells, format=form, errors="coerce").tz_localize(None)
        return [None if pd.isna(day) else day.to_pydatetime() for day in dates]
    except (ValueError, re.error):
        return [None] * len(cells)


def _moment(day: datetime | None, clock: str) -> Moment | None:
    time = time_of_day(clock)
    if day is None or time is None or day.year == datetime.max.year:
        return None
    since_midnight, offset = time
    return Moment(day + since_midnight, offset)
