"""A series' season: the one that its dates suggest, or the one that the user gives."""

from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError, quoted
from ..series.forecast import Series
from ..series.seasonal import MAX_SEASON, SeasonalSeries, why_too_short

if TYPE_CHECKING:
    from .scales import Interval

AUTO = "auto"
# The values in a year, a week or a day, by the step between them.
_SEASONS = {
    (1, "month"): 12,
    (3, "month"): 4,
    (1, "week"): 52,
    (1, "day"): 7,
    (1, "hour"): 24,
}


def usual_season(interval: "Interval | None", open_days: int) -> int:
    """The season of such dates, or 0. Working days come round after as many as the week has: mostly 5."""
    if interval == (1, "working day"):
        return open_days
    return _SEASONS.get(interval, 0) if interval else 0


class Seasoned(NamedTuple):
    """The series with its season, if it has one, and a sentence that says why."""

    series: Series
    note: str


def with_season(series: Series, season: int | str, usual: int, shifted: int) -> Seasoned:
    """`season` is a number of values, 0 for none, or "auto" for the `usual` one. `shifted` counts places left out."""
    if season == AUTO:
        return _from_dates(series, usual, shifted)
    if type(season) is not int or not (season == 0 or 2 <= season <= MAX_SEASON):
        raise InputError(f"season must be from 2 to {MAX_SEASON}, or 0 for none, not {quoted(season)}.")
    if season == 0:
        return Seasoned(series, "No season, as you asked.")
    note = f"Season: {season} values, as you asked."
    if shifted:
        note += f" But {_shift(shifted)}."
    return Seasoned(SeasonalSeries(**series.options, season=season), note)


def _from_dates(series: Series, season: int, shifted: int) -> Seasoned:
    if not season:
        return Seasoned(series, "No season was found from the dates. If there is one, give its length as the season.")
    if shifted:
        return Seasoned(series, f"No season: {_shift(shifted)}. To use one all the same, give {season} as the season.")
    if reason := why_too_short(series, season):
        return Seasoned(series, f"No season: {reason}.")
    return Seasoned(SeasonalSeries(**series.options, season=season), f"Season: {season} values, from the dates.")


def _shift(count: int) -> str:
    return f"with {count:,} left out, the later values have shifted from their places in the season"
