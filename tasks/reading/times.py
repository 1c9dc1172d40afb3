"""The time column of a series: which way it runs, and whether a row is missing."""

import re
from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from ..errors import InputError, quoted

COUNT = re.compile(r"-?\d{1,4}", re.ASCII)
_CLOCK = re.compile(r"[ T](\d\d?):(\d\d)(?::(\d\d)(?:\.0+)?)?(?: ?([AP]M)|Z)?$", re.ASCII)
_DATE_FORMS = (
    *("%Y-%m-%d", "%Y-%m", "%Y/%m/%d", "%Y/%m", "%m/%Y", "%m/%d/%Y", "%d/%m/%Y", "%m/%d/%y", "%d/%m/%y", "%d-%m-%Y"),
    *("%d.%m.%Y", "%d.%m.%y", "%b %Y", "%B %Y", "%b-%y", "%d-%b-%y", "%d-%b-%Y", "%d %b %Y", "%b %d, %Y"),
)
_CYCLES = ("month", "week", "day")


class Times(NamedTuple):
    """A column's name and cells, and each cell's row in the file."""

    name: str
    cells: list[str]
    rows: list[int]


class _Reading(NamedTuple):
    """Each time as a count of its unit. Working days or hours `may_skip`, for the holidays."""

    keys: list[int]
    may_skip: bool = False


def is_date(cell: str) -> bool:
    return any(_date(cell, form) for form in _DATE_FORMS) or _is_season(cell)


def runs_backwards(times: Times, may_repeat: bool) -> bool:
    """Whether the newest row is first. A missing, repeated or misplaced time is refused, with its row."""
    # Of the ways to read 01/02/2024, the right one is the one that makes the steps even.
    keys, may_skip = max(_readings(times), key=lambda reading: _usual_step(reading.keys)[1])
    steps = [after - before for before, after in pairwise(keys)]
    backwards = sum(step < 0 for step in steps) > sum(step > 0 for step in steps)
    steps = [-step for step in steps] if backwards else steps
    grouped = may_repeat and steps.count(0) > len(steps) / 3
    if grouped and backwards:
        raise InputError("its times repeat and run newest first, which leaves the order open. Sort it oldest first.")
    usual, count = _usual_step(keys)
    regular = count > (len(steps) - steps.count(0)) / 2 and not may_skip
    for at, step in enumerate(steps):
        starts_again = times.name in _CYCLES and step < 0 and min(keys[at : at + 2]) <= 1
        if starts_again or (grouped and step == 0):
            continue
        if step <= 0 or (regular and step != usual):
            raise InputError(
                f"row {times.rows[at + 1]}: {times.cells[at + 1]} follows {times.cells[at]}. A row is missing, "
                "repeated or out of order there. Mend it, or delete that column to take the rows as they are."
            )
    return backwards


def _readings(times: Times) -> list[_Reading]:
    cells = times.cells
    if all(map(_is_season, cells)):
        return [_Reading([int(cell[:4]) for cell in cells])]
    if all(map(COUNT.fullmatch, cells)):
        return [_Reading([int(cell) for cell in cells])]
    sample = cells[len(cells) // 2 :][:3]
    by_form = [[_date(cell, form) for cell in cells] for form in _DATE_FORMS if any(_date(c, form) for c in sample)]
    if whole := [list(filter(None, dates)) for dates in by_form if all(dates)]:
        return [reading for dates in whole for reading in _in_units(dates)]
    closest = min(by_form, key=lambda dates: dates.count(None), default=None)
    at = closest.index(None) if closest else [bool(COUNT.fullmatch(cell)) for cell in cells].index(False)
    raise InputError(
        f"row {times.rows[at]}: {quoted(cells[at])} is not a time like the others. Mend it; or, if the row is a total "
        "or a note, delete it."
    )


def _in_units(dates: list[datetime]) -> list[_Reading]:
    """Months differ in length, so monthly, quarterly and yearly rows are even only when counted in months."""
    months = [12 * date.year + date.month for date in dates]
    seconds = [int((date - datetime.min).total_seconds()) for date in dates]
    weekdays, hours = {date.weekday() for date in dates}, {date.hour for date in dates}
    days, usual_hours = (max(dates) - min(dates)).days, _usual_step(seconds)[0] // 3600
    closed_on_some_days = 3 < len(weekdays) < 7 and days >= 14
    closed_at_night = len(hours) > 1 and max(hours) - min(hours) < 23 - usual_hours and days >= 2
    in_seconds = _Reading(seconds, closed_on_some_days or closed_at_night)
    return [_Reading(months), in_seconds] if len(set(months)) == len(set(seconds)) else [in_seconds]


def _usual_step(keys: list[int]) -> tuple[int, int]:
    """The most common distance between neighbours that differ, and how often it comes."""
    distances = Counter(abs(after - before) for before, after in pairwise(keys) if after != before)
    return (distances.most_common(1) or [(0, 0)])[0]


def _is_season(cell: str) -> bool:
    return bool(re.fullmatch(r"\d{4}[-/]\d\d", cell, re.ASCII)) and int(cell[5:]) == (int(cell[:4]) + 1) % 100


def _date(cell: str, form: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        if not (clock := _CLOCK.search(cell)):
            return datetime.strptime(cell, form)
        hours = int(clock[1]) % 12 + 12 * (clock[4] == "PM") if clock[4] else int(clock[1])
        time = timedelta(hours=hours, minutes=int(clock[2]), seconds=int(clock[3] or 0))
        return datetime.strptime(cell[: clock.start()], form) + time
    return None
