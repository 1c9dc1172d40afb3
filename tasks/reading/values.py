"""The numbers in the series' column."""

import re
from itertools import pairwise

from ..errors import InputError, quoted
from .cells import bare, is_missing, is_number, to_number
from .gaps import Gap
from .rows import Row
from .table import Table

_EITHER_MARK = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_PLAIN_DECIMAL = re.compile(r"[-+]?\d+\.\d+")


def read_values(table: Table, column: int, decimal: str | None) -> tuple[list[float | None], list[Gap]]:
    """A value for each row, with None and a gap where its cell is empty or says that it has none."""
    decimal = decimal or decimal_mark(table, column)
    name = table.name(column)
    values, gaps = [], []
    for at, row in enumerate(table.body):
        _refuse_spilt_number(row, len(table.header))
        cell = row.cell(column)
        value = to_number(cell, decimal)
        values.append(value)
        if value is not None:
            continue
        where = f"row {row.number}: {name} is {quoted(cell)}" if cell else f"row {row.number}: {name} has no value"
        if not is_missing(cell):
            if not any(is_number(other.cell(column)) for other in table.body):
                raise InputError(f"{where}, and that column holds no number. Name the one to forecast with --column.")
            raise InputError(f"{where}, which is not a number. Mend or delete that row.")
        if len(row.cells) == 1 and column > 0 and re.search(r"[^\W\d]{4}", row.cell(0)) and row is table.body[-1]:
            raise InputError(f"{where}. If that row is a note, delete it.")
        gaps.append(Gap(at, 1, where))
    return values, gaps


def empty_rows(table: Table) -> list[Gap]:
    """With one column, an empty row is a missing value, unless the whole file is spaced so."""
    if len(table.header) > 1:
        return []
    distances = [after.number - before.number for before, after in pairwise(table.body)]
    usual = min(distances, default=1)
    return [
        Gap(at + 1, max(distance // usual - 1, 1), f"row {table.body[at].number + 1} is empty")
        for at, distance in enumerate(distances)
        if distance > usual
    ]


def _refuse_spilt_number(row: Row, width: int) -> None:
    extra = [cell for cell in row.cells[width:] if cell]
    if extra and all(map(is_number, extra)):
        raise InputError(
            f"row {row.number} has more cells than the header. Put quotes round numbers that hold a comma."
        )


def decimal_mark(table: Table, column: int) -> str:
    numbers = [(row, bare(row.cell(column))) for row in table.body if is_number(row.cell(column))]
    open_cases = []
    for row, cell in numbers:
        marks: list[str] = re.findall(r"[.,]", cell)
        if len(marks) > 1 and marks[0] == marks[-1]:
            return "." if marks[0] == "," else ","  # only a thousands mark comes twice
        if marks and not _EITHER_MARK.fullmatch(cell):
            return marks[-1]
        if marks:
            open_cases.append((row, cell))
    # Semicolons are the delimiter where a point marks the thousands.
    point_is_open = table.delimiter == ";" and (len(open_cases) < len(numbers) or not _shows_decimal_point(table))
    for row, cell in open_cases:
        if "," in cell or point_is_open:
            raise InputError(
                f"row {row.number}: {cell} may have a decimal mark or a thousands mark. "
                "Say which is the decimal mark, with --decimal , or --decimal ."
            )
    return "."


def _shows_decimal_point(table: Table) -> bool:
    """The first column does not count, as 01.2024 may be a month."""
    cells = (cell for row in table.body for cell in row.cells[1:])
    return any(_PLAIN_DECIMAL.fullmatch(cell) and not _EITHER_MARK.fullmatch(cell) for cell in cells)
