"""The time column of a series: which way it runs, and whether a row is missing."""

import re
from collections import Counter
from datetime import datetime
from itertools import pairwise

from .errors import InputError

TIME = re.compile(r"-?\d{1,4}|\d{4}-\d\d(-\d\d)?([ T][\d:]+)?", re.ASCII)
_CYCLES = ("month", "week", "day")


def runs_backwards(name: str, times: list[str], rows: list[int]) -> bool:
    """Whether the newest row is first. A missing, repeated or misplaced time is refused, with its row."""
    keys, may_skip = _keys(times, rows)
    steps = [after - before for before, after in pairwise(keys)]
    backwards = sum(step < 0 for step in steps) > sum(step > 0 for step in steps)
    steps = [-step for step in steps] if backwards else steps
    # Several rows to a time, as with a year beside a month.
    grouped = steps.count(0) > len(steps) / 3
    if grouped and backwards:
        raise InputError("its times repeat and run newest first, which leaves the order open. Sort it oldest first.")
    usual, count = _usual_step(keys)
    regular = count > (len(steps) - steps.count(0)) / 2 and not may_skip
    for at, step in enumerate(steps):
        starts_again = name in _CYCLES and step < 0 and min(keys[at : at + 2]) <= 1
        if starts_again or (grouped and step == 0):
            continue
        if step <= 0 or (regular and step != usual):
            raise InputError(
                f"row {rows[at + 1]}: {times[at + 1]} follows {times[at]}. A row is missing, repeated or out of order "
                "there. Mend it, or delete the first column to take the rows as they are."
            )
    return backwards


def _keys(times: list[str], rows: list[int]) -> tuple[list[int], bool]:
    """Each time as a count of its unit, and whether they are working days or hours, which skip holidays."""
    if all("-" not in time[1:] for time in times):
        return [int(time) for time in times], False
    if all(len(time) == 7 and int(time[5:]) == (int(time[:4]) + 1) % 100 for time in times):
        return [int(time[:4]) for time in times], False  # seasons, such as 2019-20
    dates = [_date(time, row) for time, row in zip(times, rows, strict=True)]
    months = [12 * date.year + date.month for date in dates]
    seconds = [int((date - datetime.min).total_seconds()) for date in dates]
    # Months differ in length, so monthly, quarterly and yearly rows are even only when counted in months.
    if len(set(months)) == len(set(seconds)) and _usual_step(months)[1] >= _usual_step(seconds)[1]:
        return months, False
    weekdays, hours, days = (
        {date.weekday() for date in dates},
        {date.hour for date in dates},
        (max(dates) - min(dates)).days,
    )
    closed_on_some_days = 3 < len(weekdays) < 7 and days >= 14
    closed_at_night = len(hours) > 1 and max(hours) - min(hours) < 23 - _usual_step(seconds)[0] // 3600 and days >= 2
    return seconds, closed_on_some_days or closed_at_night


def _usual_step(keys: list[int]) -> tuple[int, int]:
    """The most common distance between neighbours that differ, and how often it comes."""
    distances = Counter(abs(after - before) for before, after in pairwise(keys) if after != before)
    return (distances.most_common(1) or [(0, 0)])[0]


def _date(time: str, row: int) -> datetime:
    try:
        return datetime.fromisoformat(f"{time}-01" if len(time) == 7 else re.sub(r" (\d):", r" 0\1:", time))
    except ValueError:
        raise InputError(f"row {row}: {time} is not a date. Write it as year-month-day.") from None
