"""CSV text as rows of cells."""

import io
import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..series.forecast import MAX_VALUES
from .cells import is_number

_DELIMITERS = "\t;|,"
_MOST_CELLS = 20_000_000
_LINES_SAMPLED = 10 * MAX_VALUES + 1
_QUOTED_CELL = re.compile(r'(?<![^\n\t;|, ])"(?:[^"]|"")*+"')


class Row(NamedTuple):
    """A row's number in the file, its cells up to the last that is filled, and how many it has with the empty ones."""

    number: int
    cells: list[str]
    width: int

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Grid(NamedTuple):
    """Every row of the text, with its number as its index. `widths` counts the cells that each row really has."""

    cells: NDArray[np.object_]
    widths: list[int]
    delimiter: str


def split_rows(text: str) -> tuple[list[Row], str]:
    """The rows that are not empty, and the delimiter, which is "" if there is one column."""
    if text.count("\n") > 10 * MAX_VALUES:
        raise InputError(f"a series may have at most {MAX_VALUES:,} values. Keep the latest ones.")
    grid = read_grid(text, _MOST_CELLS, "Keep only the times and the series, each in a column.")
    rows = [Row(number, _trimmed(cells), grid.widths[number]) for number, cells in enumerate(grid.cells.tolist())]
    return [row for row in rows if row.cells], grid.delimiter


def read_grid(text: str, most_cells: int, how_to_narrow: str) -> Grid:
    if "\0" in text:
        raise InputError("this is not UTF-8 text. Save the sheet as CSV UTF-8.")
    widths, delimiter = _measure(text)
    separator, width = delimiter or "\t", max(widths)
    if width > 2 * MAX_VALUES or width * len(widths) > most_cells:
        raise InputError(f"the table is too wide. {how_to_narrow}")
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
    return Grid(frame.to_numpy(), [width, *widths, *[width] * (len(frame) - len(widths))], delimiter)


def _measure(text: str) -> tuple[list[int], str]:
    """The number of cells in each row, and the delimiter."""
    if '"' in text:
        text = _QUOTED_CELL.sub(lambda cell: re.sub(r"[\n\t;|,]", "", cell[0]), text)
    lines = text.split("\n")
    delimiter = _delimiter(lines[:_LINES_SAMPLED])
    return [line.count(delimiter or "\t") + 1 for line in lines], delimiter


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
