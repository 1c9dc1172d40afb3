"""A series from a CSV file, as people download it or spreadsheets save it."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError, about, quoted
from ..files import read_text
from ..series.forecast import Series
from .gaps import Gap, fill, refuse_gaps, spread_out
from .season import Seasoned, usual_season, with_season

if TYPE_CHECKING:
    from .scales import Interval


class SeriesFile(NamedTuple):
    """A series, and how its file was read."""

    series: Series
    time_columns: list[str]
    newest_first: bool
    interval: "Interval | None"
    missing: int
    # Columns that may be time, and could not be read as such.
    unread_columns: list[str]
    # The season that the dates suggest, or 0, and the places left out between the first value and the last.
    usual_season: int
    shifted: int

    def seasoned(self, season: int | str, holdout: float | None = None) -> Seasoned:
        """The series with a season: a number of values, 0 for none, or "auto" for that of the dates."""
        series = self.series if holdout is None else self.series.replace(holdout=holdout)
        return with_season(series, season, self.usual_season, self.shifted)

    @property
    def doubt(self) -> str | None:
        """What the user must check, if anything."""
        if not self.unread_columns:
            return None
        names = ", ".join(map(quoted, self.unread_columns))
        return (
            f"{names} may be the time, but cannot be read as such. Check that the rows run oldest first with none "
            "missing, or write the times like 2024-01-31."
        )


def read_series(
    path: str | Path,
    column: str | None = None,
    *,
    decimal: str | None = None,
    gaps: str | None = None,
    season: int | str = 0,
) -> Series:
    """The series in a column of a CSV file. It warns of a column that may be time and cannot be read.

    `decimal` is "." or ",", for a file that leaves it open. `gaps` is "skip" or "fill", to go on past missing values.
    `season` is the number of values in one, or "auto" to take it from the dates, with a warning if that gives none.
    """
    read = read_series_file(path, column, decimal=decimal, gaps=gaps)
    if read.doubt:
        warnings.warn(f"{path}: {read.doubt}", stacklevel=2)
    series, note = read.seasoned(season)
    if season and (read.shifted or not series.seasonal_lag):
        warnings.warn(f"{path}: {note}", stacklevel=2)
    return series


def read_series_file(
    path: str | Path, column: str | None = None, *, decimal: str | None = None, gaps: str | None = None
) -> SeriesFile:
    if decimal not in (None, ".", ","):
        raise InputError(f"decimal must be . or , and not {quoted(decimal)}.")
    if gaps not in (None, "skip", "fill"):
        raise InputError(f"gaps must be skip or fill, not {quoted(gaps)}.")
    text = read_text(path)
    with about(path):
        return _parse(text, column, decimal, gaps)


def _parse(text: str, column: str | None, decimal: str | None, gaps: str | None) -> SeriesFile:
    # These load pandas, which is too slow for the start of every command.
    from .columns import choose_columns
    from .order import find_order
    from .table import parse_table
    from .times import unread_times
    from .values import empty_rows, read_values

    table = parse_table(text, column)
    index, times = choose_columns(table, column)
    values, blank = read_values(table, index, decimal)
    order = find_order(table, times)
    absent = order.gaps + empty_rows(table)
    if gaps is None:
        refuse_gaps(blank + absent)
    shifted = order.skipped
    if gaps == "skip":
        shifted += _missing_within(values, absent)
    if gaps == "fill":
        values = spread_out(values, absent)
    if order.newest_first:
        values.reverse()
    known = fill(values) if gaps == "fill" else [value for value in values if value is not None]
    return SeriesFile(
        series=Series(values=tuple(known), column=table.header[index]),
        time_columns=[table.name(at) for at in times.columns] if times else [],
        newest_first=order.newest_first,
        interval=order.interval,
        missing=sum(gap.size for gap in blank + absent),
        unread_columns=unread_times(table, index, times),
        usual_season=usual_season(order.interval, order.open_days),
        shifted=shifted,
    )


def _missing_within(values: list[float | None], absent: list[Gap]) -> int:
    """Those before the first known value, or after the last, shift nothing."""
    known = [at for at, value in enumerate(values) if value is not None]
    if not known:
        return 0
    first, last = known[0], known[-1]
    return last - first + 1 - len(known) + sum(gap.size for gap in absent if first < gap.at <= last)
