"""The records in a CSV or TSV file whose cells may be any text: without its titles, comments and empty rows."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..episode import Ints
from ..errors import InputError, quoted
from .cells import fold, is_number
from .records import MAX_CELLS, Cells, Records
from .rows import read_grid
from .table import SUMMARIES

_MOST_TITLE_ROWS = 100
_COMMENT = re.compile(r"#+ |```|~~~")
_MARKDOWN_RULE = re.compile(r":?---+:?")
# An apostrophe keeps a spreadsheet from running a cell as a formula, and is no part of the text.
_SHIELD = re.compile(r"'(?=[=+\-@])")


def parse_sheet(text: str, titles: Sequence[str]) -> Records:
    grid = read_grid(text, MAX_CELLS, f"The limit is {MAX_CELLS:,} cells. Keep only the columns that matter.")
    columns = [_unshielded(Cells.of(cells)) for cells in grid.cells.T]
    filled = np.column_stack([_marks(cells, [bool(text) for text in cells.texts]) for cells in columns])
    rows = np.flatnonzero(filled.any(axis=1) & ~_remarks(columns, filled))
    if not len(rows):
        raise InputError("it has no rows. Give a table with a header, and a row for each step or sequence.")
    header, rows = _header_and_body(columns, filled, rows, titles)
    if not len(rows):
        raise InputError("it has no rows under its header. Give a row for each step, or for each sequence.")
    _refuse_spilt_rows(header, filled, rows)
    kept = [place for place, title in enumerate(header) if title or filled[rows, place].any()]
    records = Records([header[at] for at in kept], [columns[at].take(rows) for at in kept], rows, grid.delimiter)
    _refuse_closing_note(records)
    return records


def _unshielded(cells: Cells) -> Cells:
    if not any(map(_SHIELD.match, cells.texts)):
        return cells
    return Cells.of(text[1:] if _SHIELD.match(text) else text for text in cells.as_list())


def _marks(cells: Cells, of_each_text: list[bool]) -> NDArray[np.bool_]:
    return np.array(of_each_text, bool)[cells.codes]


def _remarks(columns: list[Cells], filled: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Comments, and Markdown's fences and rules. A `#` with more cells after it is a symbol."""
    comments = _marks(columns[0], [bool(_COMMENT.match(text)) for text in columns[0].texts])
    rules = [_marks(cells, [bool(_MARKDOWN_RULE.fullmatch(text)) for text in cells.texts]) for cells in columns]
    is_rule = np.sum(rules, axis=0) == np.maximum(filled.sum(axis=1), 2)
    remarks: NDArray[np.bool_] = (comments & (filled.sum(axis=1) == 1)) | is_rule
    return remarks


def _header_and_body(
    columns: list[Cells], filled: NDArray[np.bool_], rows: Ints, titles: Sequence[str]
) -> tuple[list[str], Ints]:
    """The header is the first full row that names the user's columns, or else the first full row."""
    top = [[cells.texts[cells.codes[row]] for cells in columns] for row in rows[:_MOST_TITLE_ROWS].tolist()]
    usual_width = int(np.bincount(filled[rows].sum(axis=1)).argmax())
    # A row may lack its answer, and pandas gives its index no title.
    full = [at for at, cells in enumerate(top) if sum(map(bool, cells)) >= max(usual_width - 1, 2)] or [0]
    wanted = set(map(fold, titles))
    at = max(full, key=lambda at: len(wanted & set(map(fold, top[at]))))
    is_named = bool(wanted & set(map(fold, top[at])))
    if not is_named and _looks_like_data(top[at], top[at + 1 :]):
        in_use = np.asarray(filled[rows[at:]].any(axis=0))
        return [f"column {number}" if used else "" for number, used in enumerate(in_use, 1)], rows[at:]
    body = rows[at + 1 :]
    # Files that were joined end to end repeat the header.
    is_header = np.all([cells.codes[body] == cells.codes[rows[at]] for cells in columns], axis=0)
    return top[at], body[~is_header]


def _looks_like_data(cells: list[str], below: list[list[str]]) -> bool:
    recurs = [any(other != cells and other[place] == cell for other in below) for place, cell in enumerate(cells)]
    return any(cell and (is_number(cell) or again) for cell, again in zip(cells, recurs, strict=True))


def _refuse_spilt_rows(header: list[str], filled: NDArray[np.bool_], rows: Ints) -> None:
    width = max(place for place, title in enumerate(header) if title) + 1
    for row in rows[filled[rows, width:].any(axis=1)]:
        raise InputError(
            f"row {row} has more cells than the header. Put quotes round a cell that holds a comma, "
            "or give the column a name."
        )


def _refuse_closing_note(records: Records) -> None:
    first, *others = [cells.texts[cells.codes[-1]] for cells in records.columns]
    if records.columns[0].counts()[first] > 1:
        return
    if fold(first).rstrip(":") in SUMMARIES:
        raise InputError(f"row {records.rows[-1]} sums up the others, and is no example. Delete it.")
    earlier_letters = set("".join(text for text in records.columns[0].counts() if text != first))
    if others and not any(others) and len(set(first) - earlier_letters) > 3:
        raise InputError(f"row {records.rows[-1]} has only {quoted(first)}. If that is a note, delete it.")
