"""A series with a season: a pattern that comes round after a fixed number of values."""

from ..errors import InputError
from ..options import option
from .forecast import Series

MAX_SEASON = 366
# Training needs one season to fill the lag, and two more to learn from.
_FEWEST_SEASONS = 3


class SeasonalSeries(Series):
    """A series of your own with a season. A forecast may read the value one season before its target."""

    name = "seasonal-series"
    first_format = 2

    season: int = option(12, "Values in one season", 2, MAX_SEASON)

    def __post_init__(self) -> None:
        super().__post_init__()
        if reason := why_too_short(self, self.season):
            raise InputError(f"{reason}. Give a shorter season, or 0 for none.")

    def __str__(self) -> str:
        return f"{super().__str__()}, season {self.season}"

    @property
    def seasonal_lag(self) -> int:
        return self.season


def why_too_short(series: Series, season: int) -> str | None:
    needed, trained = _FEWEST_SEASONS * season, series.periods[0].stop
    if trained >= needed:
        return None
    return f"a season of {season} needs {needed:,} values to train on, and this series has {trained:,}"
