"""Which column of a table is the time, and what its cells say."""

import re
from typing import NamedTuple

from ..errors import InputError, quoted
from .cells import fold, is_number, to_number
from .clocks import CLOCK
from .dates import is_date, is_season, read_dates, read_numeric_dates
from .scales import Scale, most_even
from .table import Table

TIME_NAMES = ("year", "date", "time", "month", "week", "day", "t", "index", "step", "period")
_TIME_WORDS = {"year", "date", "time", "month", "week", "day", "period", "quarter", "hour", "timestamp", "datetime"}
_TIME_WORDS |= {"epoch", "unix", "ts", "ds", "dt", "yr", "datum", "jahr", "monat", "zeit", "fecha", "année", "mois"}
_LOOKS_LIKE_TIME = re.compile(r"(?<![\d.])(1[6-9]|20)\d\d(?!\d)|\d:\d\d|\d[-/]\d|^(jan|feb|mar|oct|nov|dec)", re.I)
_COUNT = re.compile(r"-?\d{1,4}", re.ASCII)
_MOST_COLUMNS = 30


class Times(NamedTuple):
    """The columns that hold the time, such as a year and a month, and each row's time as written and on a scale."""

    columns: list[int]
    cells: list[str]
    scale: Scale


def find_times(table: Table, series: int | None) -> Times | None:
    """The first column of dates; or else a year and a month; or else years, indices or other numbers in order."""
    columns = [at for at in range(min(len(table.header), _MOST_COLUMNS)) if at != series]
    # A date that is the same on every row, such as that of the download, orders nothing.
    varying = [at for at in columns if len(set(table.cells(at))) > 1]
    middle = table.body[len(table.body) // 2 :][:3]
    for at in varying:
        if sum(is_date(row.cell(at)) for row in middle) > 1:
            return _dates(table, at)
    if calendar := _year_and_month(table, columns):
        return calendar
    numeric = [times for at in varying if (times := _numbers(table, at))]
    dated = next((times for times in numeric if times.scale.unit), None)
    if 0 in varying and starts_with_count(table) and not (dated and fold(table.header[0]) != "year"):
        return _counts(table)
    return dated or next(iter(numeric), None)


def unread_times(table: Table, series: int, times: Times | None) -> list[str]:
    """The names of the columns that may be time, if nothing better than a row number was read as time."""
    if times and times.scale.unit:
        return []
    taken = [series, *times.columns] if times else [series]
    columns = [at for at in range(min(len(table.header), _MOST_COLUMNS)) if at not in taken]
    return [table.name(at) for at in columns if _may_be_time(table, at)]


def starts_with_count(table: Table) -> bool:
    """Whether the first column is years or indices, but for an odd row."""
    counts = [int(cell) for cell in table.cells(0) if _COUNT.fullmatch(cell)]
    if len(table.header) < 2 or len(counts) < 0.9 * len(table.body):
        return False
    return fold(table.header[0]) in (*TIME_NAMES, "") or counts in (sorted(counts), sorted(counts, reverse=True))


def _is_named_as_time(name: str) -> bool:
    return fold(name) in TIME_NAMES or bool(_TIME_WORDS.intersection(re.findall(r"\w+", fold(name))))


def _may_be_time(table: Table, column: int) -> bool:
    cells = table.cells(column)
    if len(set(cells)) == 1:
        return False
    if _is_named_as_time(table.header[column]):
        return True
    if all(map(is_number, cells)):
        return column == 0 and _in_order(cells) is not None
    return sum(bool(_LOOKS_LIKE_TIME.search(cell)) and not is_number(cell) for cell in cells) > len(cells) / 5


def _dates(table: Table, column: int) -> Times:
    columns, cells = [column], table.cells(column)
    if all(map(is_season, cells)):
        return Times(columns, cells, Scale([int(cell[:4]) for cell in cells], "year"))
    clocks = table.cells(column + 1)
    if len(set(cells)) < len(cells) and all(map(CLOCK.match, clocks)):
        columns, cells = [column, column + 1], [f"{day} {clock}" for day, clock in zip(cells, clocks, strict=True)]
    if scale := _date_scale(cells):
        return Times(columns, cells, scale)
    closest = min(read_dates(cells), key=lambda moments: moments.count(None), default=None)
    if closest is None:
        raise _odd_time(table, cells, next((at for at, cell in enumerate(cells) if not is_season(cell)), 0))
    raise _odd_time(table, cells, closest.index(None))


def _date_scale(cells: list[str]) -> Scale | None:
    whole = [list(filter(None, moments)) for moments in read_dates(cells) if all(moments)]
    return most_even(whole) if whole else None


def _year_and_month(table: Table, columns: list[int]) -> Times | None:
    """A date in two or three columns: those so named, or else the first ones."""
    named = {fold(table.header[at]): at for at in columns}
    parts = [named.get("year", 0), named.get("month", 1), named.get("day", 2)]
    years = table.cells(parts[0])
    if len(set(years)) == len(years) or not all(re.fullmatch(r"\d{4}", year) for year in years):
        return None
    for used in (parts[:2], parts):
        if len(set(used) & set(columns)) < len(used):
            break
        cells = ["-".join(row.cell(at) for at in used) for row in table.body]
        if len(set(cells)) < len(cells):
            continue
        scale = _date_scale(cells if len(used) == 3 else [f"{cell}-01" for cell in cells])
        # Quarters or halves would pass for the first months of each year.
        if scale and ("month" in named or len(set(table.cells(parts[1]))) == 12 or len(used) == 3):
            return Times(used, cells, scale)
    return None


def _counts(table: Table) -> Times:
    cells = table.cells(0)
    for at, cell in enumerate(cells):
        if not _COUNT.fullmatch(cell):
            raise _odd_time(table, cells, at)
    keys = [int(cell) for cell in cells]
    return Times([0], cells, Scale(keys, "year" if _are_years(keys) else ""))


def _are_years(keys: list[int]) -> bool:
    return all(1500 <= key < 2200 for key in keys)


def _numbers(table: Table, column: int) -> Times | None:
    """Numbers are taken as time only if their name or their form says so, and they rise or fall throughout."""
    cells, named = table.cells(column), _is_named_as_time(table.header[column])
    if not named and column > 0:
        return None
    numbers = _in_order(cells)
    if moments := read_numeric_dates(cells):
        scale = most_even([moments])
        if scale.is_even() or (named and numbers):
            return Times([column], cells, scale)
    # A name that only holds such a word, as `lead time` does, is no ground to turn a file round.
    if not numbers or fold(table.header[column]) not in (*TIME_NAMES, *_TIME_WORDS):
        return None
    keys = [int(number) for number in numbers]
    if keys == numbers and max(keys) < 100_000:
        return Times([column], cells, Scale(keys, "year" if _are_years(keys) else ""))
    # Of 2001.042 or 202453 only the order is sure.
    ranks = list(range(len(cells)))
    return Times([column], cells, Scale(ranks if numbers[0] < numbers[-1] else ranks[::-1]))


def _in_order(cells: list[str]) -> list[float] | None:
    """The cells as numbers, if each is above the one before it, or each is below."""
    for decimal in ".,":
        numbers = [number for cell in cells if (number := to_number(cell, decimal)) is not None]
        rising = sorted(set(numbers))
        if len(numbers) == len(cells) and numbers in (rising, rising[::-1]):
            return numbers
    return None


def _odd_time(table: Table, cells: list[str], at: int) -> InputError:
    return InputError(
        f"row {table.body[at].number}: {quoted(cells[at])} is not a time like the others. Mend it; or, if the row is "
        "a total or a note, delete it."
    )
