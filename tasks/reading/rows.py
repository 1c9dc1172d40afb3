"""CSV text as rows of cells."""

import io
import re
from collections import Counter
from typing import NamedTuple

import pandas as pd

from ..errors import InputError
from ..series.forecast import MAX_VALUES
from .cells import is_number

_DELIMITERS = "\t;|,"
_MOST_CELLS = 20_000_000
_QUOTED_CELL = re.compile(r'(?<![^\n\t;|, ])"(?:[^"]|"")*+"')


class Row(NamedTuple):
    """A row's number in the file, its cells up to the last that is filled, and how many it has with the empty ones."""

    number: int
    cells: list[str]
    width: int

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def split_rows(text: str) -> tuple[list[Row], str]:
    """The rows that are not empty, and the delimiter, which is "" if there is one column."""
    if text.count("\n") > 10 * MAX_VALUES:
        raise InputError(f"a series may have at most {MAX_VALUES:,} values. Keep the latest ones.")
    if "\0" in text:
        raise InputError("this is not UTF-8 text. Save the sheet as CSV UTF-8.")
    unquoted = _QUOTED_CELL.sub(lambda cell: re.sub(r"[\n\t;|,]", "", cell[0]), text).split("\n")
    delimiter = _delimiter(unquoted)
    separator = delimiter or "\t"
    widths = {number: line.count(separator) + 1 for number, line in enumerate(unquoted, 1)}
    width = max(widths.values())
    if width > 2 * MAX_VALUES or width * len(unquoted) > _MOST_CELLS:
        raise InputError("the table is too wide. Keep only the times and the series, each in a column.")
    try:
        frame = pd.read_csv(
            io.StringIO(separator * (width - 1) + "\n" + text),  # pandas takes the width from the first row
            sep=separator,
            names=range(width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except ValueError:
        raise InputError('this is not CSV: a quote (") is out of place. Mend it, or save the sheet as CSV.') from None
    rows = [
        Row(number, _trimmed(cells), widths.get(number, width))
        for number, cells in enumerate(frame.to_numpy().tolist())
    ]
    return [row for row in rows if row.cells], delimiter


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _delimiter(lines: list[str]) -> str:
    """The first that gives most rows the same number of cells, and more than one."""
    for delimiter in _DELIMITERS:
        filled = [line for line in lines if line.strip(delimiter + " ") and not line.startswith("# ")]
        if not filled:
            continue
        marks, count = Counter(line.count(delimiter) for line in filled).most_common(1)[0]
        if delimiter == "," and marks == 1 and _has_header_of_one_cell(filled):
            continue  # `1,5` is then a number with a decimal comma
        if marks and count > len(filled) / 2:
            return delimiter
    return ""


def _has_header_of_one_cell(lines: list[str]) -> bool:
    rows = [line.replace('"', "").split(",") for line in lines]
    worded = [cells for cells in rows if not is_number(cells[0]) or len(cells) > 2]
    return bool(worded) and all(len(cells) == 1 for cells in worded)
