"""A series from a CSV file, as spreadsheets save it."""

import csv
import io
import math
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, about, quoted, unknown
from ..files import read_text
from ..series.forecast import MAX_VALUES, Series
from .times import COUNT, Times, is_date, runs_backwards

_DELIMITERS = "\t;|,"
_MOST_TITLE_ROWS = 50
_DRESSING = re.compile(r"[\s'’$€£¥%]")
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")
_TIME_NAMES = ("year", "date", "time", "month", "week", "day", "t", "index", "step", "period", "")
# Beside such a column, a year or a date may stand on several rows.
_FINER_TIMES = ("half", "quarter", "season", "period", "month", "week", "day", "hour", "time")
_NO_VALUE = re.compile(r"n/?a|nan|null|none|-?inf(inity)?|#.*[!?]|#n/a|\.+", re.IGNORECASE)


class _Row(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_series(path: str | Path, column: str | None = None, *, decimal: str | None = None) -> Series:
    """The series in a column of a CSV file. `decimal` is "." or ",", for a file that leaves it open."""
    text = read_text(path)
    with about(path):
        if decimal not in (None, ".", ","):
            raise InputError(f"decimal must be . or , and not {quoted(decimal)}.")
        rows, delimiter = _split(text)
        header, body = _header_and_body([row for row in rows if any(row.cells)], column)
        counted = _starts_with_count(header, body)
        index = _choose_column(header, body, column, counted)
        name = header[index]
        if len(header) == 1:
            _refuse_blank_rows(body)
        mark = decimal or _decimal_mark(body, index, delimiter)
        if len(body) > 1 and _fold(body[-1].cell(0)).rstrip(":") in _SUMMARIES:
            raise InputError(f"row {body[-1].number} sums up the others, and is no part of the series. Delete it.")
        values = [_value(row, index, name, mark, len(header)) for row in body]
        series = Series(values=tuple(values), column=name)
        backwards = _newest_first(header, body, counted and index > 0)
        return series.replace(values=series.values[::-1]) if backwards else series


def _split(text: str) -> tuple[list[_Row], str]:
    """The delimiter is the first that gives most rows the same number of cells, and more than one."""
    if text.count("\n") > 10 * MAX_VALUES:
        raise InputError(f"a series may have at most {MAX_VALUES:,} values. Keep the latest ones.")
    tables = {}
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        try:
            tables[delimiter] = rows = [_Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        except csv.Error as error:
            raise InputError(f"row {reader.line_num}: not CSV ({error}). Save the sheet as CSV.") from None
        filled = [row for row in rows if any(row.cells)]
        width, count = (Counter(len(row.cells) for row in filled).most_common(1) or [(0, 0)])[0]
        # Under a header of one cell, `1,5` is a number with a decimal comma.
        named = [row for row in filled if not _is_number(row.cells[0]) or len(row.cells) > 2]
        one_column = delimiter == "," and width == 2 and named and all(len(row.cells) == 1 for row in named)
        if width > 1 and count > len(filled) / 2 and not one_column:
            return rows, delimiter
    return tables[_DELIMITERS[0]], ""


def _bare(cell: str) -> str:
    cell = _DRESSING.sub("", cell).replace("−", "-")
    return f"-{cell[1:-1]}" if cell.startswith("(") and cell.endswith(")") else cell


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_bare(cell)))


def _header_and_body(rows: list[_Row], column: str | None) -> tuple[list[str], list[_Row]]:
    """The header is the row that names the column, or else the first full row of words before the numbers."""
    rows = [row for row in rows if not row.cells[0].startswith("#")]
    if not any(_is_number(cell) for row in rows for cell in row.cells):
        raise InputError("it holds no numbers. Give a CSV file with a column of them.")
    used = [max(index for index, cell in enumerate(row.cells, 1) if cell) for row in rows]
    width = max(Counter(used).most_common(1)[0][0], 1)
    first = next((at for at, row in enumerate(rows) if used[at] >= width and _holds_data(row, at)), 0)
    if width > 1 and [_is_time(row.cell(0)) for row in rows[first : first + 3]] == [False, True, True]:
        first += not any(used[at] >= width for at in range(first))  # a header with a number in it: `Month,2023`
    titled = [at for at in range(min(len(rows), first + 20)) if column and _fold(column) in map(_fold, rows[at].cells)]
    worded = [at for at in range(first) if used[at] >= width]
    if not titled and not worded:
        return [f"column {index}" for index in range(1, width + 1)], rows[first:]
    at = next((at for at in reversed(titled) if used[at] >= width), (titled or worded)[-1])
    return rows[at].cells[: max(width, used[at])], rows[at + 1 :]


def _is_time(cell: str) -> bool:
    return bool(COUNT.fullmatch(cell)) or is_date(cell)


def _holds_data(row: _Row, at: int) -> bool:
    dated = at < _MOST_TITLE_ROWS and is_date(row.cell(0))
    return dated or any(_is_number(cell) or _NO_VALUE.fullmatch(cell) for cell in row.cells)


def _fold(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split())


def _starts_with_count(header: list[str], body: list[_Row]) -> bool:
    """Whether the first column is years or indices, but for an odd row."""
    counts = [int(row.cell(0)) for row in body if COUNT.fullmatch(row.cell(0))]
    if len(header) < 2 or len(counts) < 0.9 * len(body):
        return False
    return _fold(header[0]) in _TIME_NAMES or counts in (sorted(counts), sorted(counts, reverse=True))


def _newest_first(header: list[str], body: list[_Row], counted: bool) -> bool:
    """By the first column of dates, or else by the years or indices."""
    middle = body[len(body) // 2 :][:3]
    dated = (at for at in range(min(len(header), 30)) if sum(is_date(row.cell(at)) for row in middle) > 1)
    at = next(dated, 0 if counted else None)
    if at is None:
        return False
    times = Times(_fold(header[at]), [row.cell(at) for row in body], [row.number for row in body])
    return runs_backwards(times, may_repeat=any(_fold(name) in _FINER_TIMES for name in header[at + 1 :]))


def _choose_column(header: list[str], body: list[_Row], column: str | None, counted: bool) -> int:
    if column is not None:
        matches = [index for index, name in enumerate(header) if name == column]
        matches = matches or [index for index, name in enumerate(header) if _fold(name) == _fold(column)]
        if len(matches) > 1:
            raise InputError(f"{len(matches)} columns are named {quoted(column)}. Rename all but one.")
        if not matches:
            raise unknown("column", column, [name for name in header[:30] if name])
        return matches[0]
    numeric = [
        i for i in range(len(header)) if sum(_is_number(row.cell(i)) for row in body[:200]) > len(body[:200]) / 2
    ]
    numeric = [i for i in numeric if not (i == 0 and counted) and _fold(header[i]) not in _TIME_NAMES[:-1]]
    if len(numeric) != 1:
        raise InputError(f"say which column to forecast, with --column. It has: {', '.join(header[:30])}.")
    return numeric[0]


def _refuse_blank_rows(body: list[_Row]) -> None:
    """With one column, a blank row may be a missing value, unless the whole file is spaced so."""
    usual = min((after.number - before.number for before, after in pairwise(body)), default=1)
    for before, after in pairwise(body):
        if after.number - before.number > usual:
            raise InputError(f"row {before.number + 1} is empty. Fill in the missing value, or delete the row.")


def _decimal_mark(body: list[_Row], column: int, delimiter: str) -> str:
    cells = [(row, _bare(row.cell(column))) for row in body if _is_number(row.cell(column))]
    open_cases = []
    for row, cell in cells:
        marks = re.findall(r"[.,]", cell)
        if len(marks) > 1:
            return marks[-1] if marks[0] != marks[-1] else ",."[marks[0] == ","]
        if marks and not re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", cell):
            return str(marks[0])
        open_cases += [(row, cell)] * len(marks)
    for row, cell in open_cases:
        if "," in cell or (delimiter == ";" and len(open_cases) < len(cells)):
            raise InputError(
                f"row {row.number}: {cell} may have a decimal mark or a thousands mark. "
                "Say which is the decimal mark, with --decimal , or --decimal ."
            )
    return "."


def _value(row: _Row, column: int, name: str, mark: str, width: int) -> float:
    cell, grouping = row.cell(column), ",."[mark == ","]
    if not cell:
        raise InputError(f"row {row.number}: {name} has no value. Fill in the gap, or cut the series there.")
    if any(row.cells[width:]) and all(map(_is_number, filter(None, row.cells[width:]))):
        raise InputError(
            f"row {row.number} has more cells than the header. Put quotes round numbers that hold a comma."
        )
    whole, _, fraction = _bare(cell).partition(mark)
    grouped = grouping not in whole or re.fullmatch(rf"[-+]?\d{{1,3}}(\{grouping}\d{{2,3}})*\{grouping}\d{{3}}", whole)
    try:
        value = float(f"{whole.replace(grouping, '')}.{fraction}" if fraction else whole.replace(grouping, ""))
    except ValueError:
        value = math.nan
    if not (_is_number(cell) and grouped and math.isfinite(value)):
        raise InputError(f"row {row.number}: {name} is {quoted(cell)}, which is not a number. Mend or delete that row.")
    return value
