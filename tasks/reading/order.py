"""Which way the times run, and where rows are absent."""

import re
from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

from ..errors import InputError
from .cells import fold
from .gaps import Gap
from .scales import Interval
from .table import Table
from .times import Times

_CYCLES = ("month", "week", "day")
# Beside such a column, a year or a date may stand on several rows.
_FINER_TIMES = ("half", "quarter", "season", "period", "month", "week", "day", "hour", "time")


class Order(NamedTuple):
    newest_first: bool
    interval: Interval | None
    gaps: list[Gap]
    # The rows that working days or hours lack, such as holidays. They are no gaps, but they shift a season.
    skipped: int = 0
    open_days: int = 0


def find_order(table: Table, times: Times | None) -> Order:
    """A repeated or misplaced time is refused, with its row."""
    if times is None:
        return Order(False, None, [])
    keys = times.scale.keys
    steps = [after - before for before, after in pairwise(keys)]
    newest_first = sum(step < 0 for step in steps) > sum(step > 0 for step in steps)
    if newest_first:
        steps = [-step for step in steps]
    has_finer_time = any(fold(name) in _FINER_TIMES for name in table.header[times.columns[-1] + 1 :])
    grouped = has_finer_time and steps.count(0) > len(steps) / 3
    if grouped and newest_first:
        raise InputError("its times repeat and run newest first, which leaves the order open. Sort it oldest first.")

    cyclic = fold(table.header[times.columns[0]]) in _CYCLES
    regular = times.scale.is_even() and not times.scale.may_skip
    usual = times.scale.usual_step()[0]
    gaps = []
    for at, step in enumerate(steps, 1):
        starts_again = cyclic and step < 0 and min(keys[at - 1], keys[at]) <= 1
        if starts_again or (grouped and step == 0):
            continue
        where = f"row {table.body[at].number}: {times.cells[at]} follows {times.cells[at - 1]}"
        absent = round(step / usual) - 1 if regular else 0
        if step <= 0 or absent < 0 or (grouped and absent):
            raise InputError(f"{where}. {_why_misplaced(times, at, usual - step)}")
        if absent:
            if _is_clock_change(times, at, step - usual):
                where += ", as when the clocks go forward (if they did, write the times in UTC or with their offsets)"
            gaps.append(Gap(at, absent, where))
    interval = None if grouped else times.scale.interval()
    return Order(newest_first, interval, gaps, times.scale.skipped(), len(times.scale.open_days()))


def _why_misplaced(times: Times, at: int, shortfall: int) -> str:
    """The file is not blamed outright where the fault may lie in how its times were read."""
    way_out = "or delete that column to take the rows as they are."
    if _is_clock_change(times, at, shortfall):
        return (
            "An hour comes twice, as when the clocks go back. "
            f"Write the times in UTC or with their offsets, like 2024-10-27 02:00+01:00, {way_out}"
        )
    before, after = times.scale.date(at - 1), times.scale.date(at)
    if before and after and not re.match(r"\d{4}", times.cells[at]):
        form = "%Y-%m" if times.scale.unit == "month" else "%Y-%m-%d"
        return (
            f"They were read as {after:{form}} and {before:{form}}. If that is wrong, write the dates like 2024-01-31. "
            f"If not, a row is missing, repeated or out of order there. Mend it, {way_out}"
        )
    return f"A row is missing, repeated or out of order there. Mend it, {way_out}"


def _is_clock_change(times: Times, at: int, microseconds: int) -> bool:
    """Whether a step that is off by so much is off by an hour, on a weekend's night in spring or autumn."""
    time = times.scale.date(at)
    if time is None or microseconds != timedelta(hours=1) // timedelta(microseconds=1):
        return False
    return time.month in (3, 4, 9, 10, 11) and time.weekday() >= 5 and time.hour not in range(5, 23)
