"""Times as whole numbers on a scale, and the step between them."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from .dates import Moment

_SECOND = 10**6
_MICROSECONDS = {
    "week": 7 * 86400 * _SECOND,
    "day": 86400 * _SECOND,
    "hour": 3600 * _SECOND,
    "minute": 60 * _SECOND,
    "second": _SECOND,
    "microsecond": 1,
}


class Interval(NamedTuple):
    """The regular step of a series. `unit` is year, month, week, day, working day, hour, minute, second or
    microsecond. So a quarterly series has 3 months."""

    size: int
    unit: str

    def __str__(self) -> str:
        return self.unit if self.size == 1 else f"{self.size} {self.unit}s"


class Scale(NamedTuple):
    """Each time as a count of `unit`, which is "" for an index. Working days or hours `may_skip`, for the holidays."""

    keys: list[int]
    unit: str = ""
    may_skip: bool = False

    def usual_step(self) -> tuple[int, int]:
        """The most common distance between neighbours that differ, and how often it comes."""
        distances = Counter(abs(after - before) for before, after in pairwise(self.keys) if after != before)
        return (distances.most_common(1) or [(0, 0)])[0]

    def is_even(self) -> bool:
        """Whether most steps are the usual one."""
        return self.usual_step()[1] > sum(after != before for before, after in pairwise(self.keys)) / 2

    def is_sorted(self) -> bool:
        """Whether the times run one way throughout."""
        return self.keys in (sorted(self.keys), sorted(self.keys, reverse=True))

    def date(self, at: int) -> datetime | None:
        """The time of a row, if the times are dates. On a scale of months it is the month's start."""
        if self.unit == "month":
            year, month = divmod(self.keys[at] - 1, 12)
            return datetime(year, month + 1, 1)
        if self.unit == "microsecond":
            return datetime.min + timedelta(microseconds=max(0, self.keys[at]))
        return None

    def skipped(self) -> int:
        """Where times may skip, the usual steps that have no row, on the days of the week that have any."""
        step = self.usual_step()[0]
        if not self.may_skip or not step:
            return 0
        day, first, last = _MICROSECONDS["day"], min(self.keys), max(self.keys)
        open_days = self.open_days()
        days = sum(number % 7 in open_days for number in range(first // day, last // day + 1))
        whole_days = len({key // day for key in self.keys})
        if step >= day:
            return days - whole_days
        # The first day and the last may be cut short.
        inner = [key for key in self.keys if first // day < key // day < last // day]
        return max(0, (days - 2) * (day // step) - len(inner))

    def open_days(self) -> set[int]:
        """The days of the week that have a row, if the times are dates. Monday is 0."""
        return {key // _MICROSECONDS["day"] % 7 for key in self.keys}

    def interval(self) -> Interval | None:
        step = self.usual_step()[0]
        if not self.unit or not self.is_even():
            return None
        if self.unit == "month" and step % 12 == 0:
            return Interval(step // 12, "year")
        if self.unit != "microsecond":
            return Interval(step, self.unit)
        if self.may_skip and step == _MICROSECONDS["day"]:
            return Interval(1, "working day")
        return next(Interval(step // size, unit) for unit, size in _MICROSECONDS.items() if step % size == 0)


def most_even(readings: list[list[Moment]]) -> Scale:
    """Of the ways to read 01/02/2024, and to count the times, the right one puts them in order, in even steps."""
    scales = [scale for moments in readings for scale in _scales(moments)]
    return max(scales, key=lambda scale: (scale.is_sorted(), scale.usual_step()[1]))


def _scales(moments: list[Moment]) -> list[Scale]:
    """Months differ in length, and so do days when the clocks change. Each is even on a scale of its own."""
    dates = [moment.wall for moment in moments]
    tick = timedelta(microseconds=1)
    months = [12 * date.year + date.month for date in dates]
    on_the_wall = [(date - datetime.min) // tick for date in dates]
    in_utc = [key - moment.offset // tick for key, moment in zip(on_the_wall, moments, strict=True)]
    may_skip = _keeps_to_working_times(dates, Scale(on_the_wall).usual_step()[0] // _MICROSECONDS["hour"])
    scales = [Scale(keys, "microsecond", may_skip) for keys in (on_the_wall, in_utc)]
    return [Scale(months, "month"), *scales] if len(set(months)) == len(set(dates)) else scales


def _keeps_to_working_times(dates: list[datetime], usual_hours: int) -> bool:
    weekdays, hours = {date.weekday() for date in dates}, {date.hour for date in dates}
    days = (max(dates) - min(dates)).days
    closed_on_some_days = 3 < len(weekdays) < 7 and days >= 14
    closed_at_night = len(hours) > 1 and max(hours) - min(hours) < 23 - usual_hours and days >= 2
    return closed_on_some_days or closed_at_night
