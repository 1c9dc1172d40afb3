"""Forecasting a series one step ahead: the sunspots, or a user's own."""

import math
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import ClassVar, NamedTuple

import numpy as np

from ..episode import Episode, Floats
from ..errors import InputError, quoted
from ..options import option
from ..task import Purpose, Task
from ..teacher import Action

MIN_VALUES, MAX_VALUES = 20, 10_000


class Period(NamedTuple):
    """The values from index `start` up to `stop`, as targets of a forecast."""

    name: str
    start: int
    stop: int


class Forecast(Task):
    """One long episode: after reading a value, output the next. A miss beyond the tolerance is a mistake."""

    inputs = ("x",)
    wants = "forecast"
    usual_method = "linear"
    sequence_hint = "values: 5 11 16 23 36"
    # What the first value's place is called.
    first_time: ClassVar[int] = 1

    @property
    def series(self) -> Floats:
        raise NotImplementedError

    @property
    def periods(self) -> tuple[Period, ...]:
        """The training period, then the test periods."""
        raise NotImplementedError

    @property
    def seasonal_lag(self) -> int:
        """The values in one season, or 0 if there is none."""
        return 0

    @property
    def variance(self) -> float:
        """What NMSE divides the mean squared error by."""
        return float(self.series[: self.periods[0].stop].var())

    @property
    def tolerance(self) -> float:
        return math.sqrt(self.variance) / 2

    def episode(self, rng: np.random.Generator) -> Episode:
        return self.from_rows(self.series.reshape(-1, 1))

    def episodes(self, count: int, seed: int = 0, purpose: Purpose = "test") -> Iterator[Episode]:
        """The whole series for a test. Every other purpose sees the training period alone."""
        stop = None if purpose == "test" else self.periods[0].stop
        yield self.from_rows(self.series[:stop].reshape(-1, 1))

    def from_rows(self, rows: Floats) -> Episode:
        values = rows[:, 0].copy()
        actions = np.full(len(values), int(Action.NO_OP))
        return Episode(values.reshape(-1, 1), values, actions, np.append(values[1:], np.nan), len(values))


@cache
def _sunspots() -> Floats:
    with files(__package__).joinpath("sunspots.csv").open() as file:
        return np.loadtxt(file, delimiter=",", skiprows=1, usecols=1)


class Sunspots(Forecast):
    """Predict next year's sunspot number. Trained on 1700-1920, tested on 1921-55 and 1956-79."""

    name = "sunspots"
    first_time = 1700
    variance = 1535.0  # the literature's constant
    periods = (Period("train 1700-1920", 1, 221), Period("1921-55", 221, 256), Period("1956-79", 256, 280))

    @property
    def series(self) -> Floats:
        return _sunspots()[: self.periods[-1].stop]


class Series(Forecast):
    """A series of your own. The champion file holds the values, so it needs no other file."""

    name = "series"

    values: tuple[float, ...] = option((), "The series, oldest first")
    column: str = option("value", "What the series is called")
    holdout: float = option(0.2, "The share at the end that is kept for the test", 0.05, 0.5)

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            values = tuple(float(value) for value in self.values)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"values must be a list of numbers, not {quoted(self.values)}.") from None
        object.__setattr__(self, "values", values)
        if not MIN_VALUES <= len(values) <= MAX_VALUES:
            raise InputError(
                f"a series needs from {MIN_VALUES} to {MAX_VALUES:,} values, and this has {len(values):,}."
            )
        if not all(abs(value) < 1e100 for value in values):
            raise InputError("every value of a series must be a number between -1e100 and 1e100.")
        if not self.variance:
            raise InputError("the series does not change in its training period, so there is nothing to learn.")

    def __str__(self) -> str:
        return f"series {self.column}, {len(self.values)} values"

    @property
    def series(self) -> Floats:
        return np.array(self.values)

    @property
    def periods(self) -> tuple[Period, ...]:
        count = len(self.values)
        split = count - math.ceil(count * self.holdout)
        return Period("train", 1, split), Period("test", split, count)
