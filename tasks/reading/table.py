"""The table in a CSV file: its header and its rows of data, without titles and comments."""

from collections import Counter
from typing import NamedTuple

from ..errors import InputError, quoted, unknown
from .cells import fold, is_number, says_no_value
from .dates import is_date
from .rows import Row, split_rows

_MOST_TITLE_ROWS = 50
SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")


class Table(NamedTuple):
    header: list[str]
    body: list[Row]
    delimiter: str

    def cells(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.body]

    def name(self, column: int) -> str:
        return self.header[column] or f"column {column + 1}"

    def find(self, column: str) -> int:
        matches = [index for index, name in enumerate(self.header) if name == column]
        matches = matches or [index for index, name in enumerate(self.header) if fold(name) == fold(column)]
        if len(matches) > 1:
            raise InputError(f"{len(matches)} columns are named {quoted(column)}. Rename all but one.")
        if not matches:
            raise unknown("column", column, [name for name in self.header[:30] if name])
        return matches[0]


def parse_table(text: str, column: str | None) -> Table:
    """`column`, if the user named one, helps to tell the header from a title."""
    rows, delimiter = split_rows(text)
    rows = [row for row in rows if not _is_comment(row)]
    if not any(is_number(cell) for row in rows for cell in row.cells):
        raise InputError("it holds no numbers. Give a CSV file with a column of them.")
    header, body = _header_and_body(rows, column)
    if not body:
        raise InputError("it has no rows under its header. Give a CSV file with the series in a column.")
    if fold(body[-1].cell(0)).rstrip(":") in SUMMARIES:
        raise InputError(f"row {body[-1].number} sums up the others, and is no part of the series. Delete it.")
    return Table(header, body, delimiter)


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith(("#", "```")) and not says_no_value(row.cells[0])


def _header_and_body(rows: list[Row], column: str | None) -> tuple[list[str], list[Row]]:
    """The header is the row that names the column, or else the last full row of words before the numbers."""
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    first = _first_data_row(rows, width)
    full = [at for at, row in enumerate(rows[: first + 20]) if len(row.cells) >= width]
    titled = [at for at, row in enumerate(rows[: first + 20]) if column and fold(column) in map(fold, row.cells)]
    worded = [at for at in full if at < first]
    if not titled and not worded:
        return [f"column {index}" for index in range(1, width + 1)], rows[first:]
    # pandas saves several rows of names, and under them a row with only the name of the time.
    stacked = len(worded) > 1 and len(rows[first - 1].cells) == 1 < width and not _is_time(rows[first - 1].cell(0))
    if titled:
        at = max(set(titled) & set(full) or titled)
    elif stacked:
        at = max(reversed(worded), key=lambda at: len(set(rows[at].cells)))
    else:
        at = worded[-1]
    header = [rows[at].cell(index) for index in range(max(min(width, rows[at].width), len(rows[at].cells)))]
    if stacked and at < first - 1 and fold(header[0]) != fold(column or ""):
        header[0] = rows[first - 1].cell(0)
    start = at + 1
    if width > 1 and _is_time(rows[first].cell(0)):
        while start < first and not _is_time(rows[start].cell(0)):
            start += 1  # more names, or units
    return header, rows[start:]


def _first_data_row(rows: list[Row], width: int) -> int:
    first = next((at for at, row in enumerate(rows) if len(row.cells) >= width and _holds_data(row, at)), 0)
    starts_above_times = [_is_time(row.cell(0)) for row in rows[first : first + 3]] == [False, True, True]
    if width > 1 and starts_above_times and all(len(row.cells) < width for row in rows[:first]):
        return first + 1  # a header with a number in it: `Month,2023`
    return first


def _is_time(cell: str) -> bool:
    return cell.removeprefix("-").isdecimal() or is_date(cell)


def _holds_data(row: Row, at: int) -> bool:
    if any(is_number(cell) or says_no_value(cell) for cell in row.cells):
        return True
    return at < _MOST_TITLE_ROWS and is_date(row.cell(0))
