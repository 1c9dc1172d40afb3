"""Rows of cells in columns, wrapped like text. Every mark is a character, so that no colour is needed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import set_cell_size

from ..drawing import BAD, MUTED, NOW, Piece, window

Rows = Iterator[list[Piece]]

LABEL = 8
SOURCE = "bold underline $text-accent"


class Row(NamedTuple):
    """`ahead` says whether it shows the columns that are still to come."""

    label: str
    cells: Sequence[str]
    ahead: bool = True
    wrong: Sequence[bool] = ()


def labelled(label: str, *pieces: Piece) -> list[Piece]:
    return [(set_cell_size(label, LABEL - 1) + " ", MUTED), *pieces]


class Tape:
    def __init__(self, *rows: Row, marked: int = 0) -> None:
        """`marked` is the row in which the current column is marked."""
        self._marked = marked
        # Among symbols that are square brackets, those could not mark one.
        self._brackets = "[]" if {"[", "]"}.isdisjoint(rows[marked].cells) else "▸◂"
        self.rows, self.columns = rows, len(rows[0].cells)
        self._widths = [max(map(len, column)) for column in zip(*(row.cells for row in rows), strict=True)]
        self._widest = max(self._widths, default=1)
        self._starts = np.cumsum([0, *(width + 1 for width in self._widths[:-1])])

    def height(self, width: int) -> int:
        """The lines that all of it takes."""
        return (self._block_of(self.columns - 1, width) + 1) * len(self.rows)

    def draw(self, at: int, done: int, width: int, height: int, source: bool = False) -> Rows:
        """The part around column `at`, which is marked [so], or as a `source` ⟨so⟩. `done` columns have happened."""
        blocks, room = self._block_of(self.columns - 1, width) + 1, self._room(width)
        shown = window(self._block_of(at, width), blocks, max(1, height // len(self.rows)))
        for block in shown:
            first, stop = np.searchsorted(self._starts, [block * room, (block + 1) * room]).tolist()
            for number, row in enumerate(self.rows):
                place = f"{first + 1}:" if number == 0 and blocks > 1 else ""
                mark = ("⟨⟩", SOURCE) if source else (self._brackets, NOW)
                cells = self._cells(row, range(first, stop), done, at if number == self._marked else -1, *mark)
                more = "…" * (number == 0 and block == shown[-1] and stop < self.columns)
                yield labelled(
                    row.label if block == shown[0] or len(self.rows) > 1 else "",
                    (place.rjust(self._margin), MUTED),
                    *cells,
                    (more, MUTED),
                )

    @property
    def _margin(self) -> int:
        return len(f"{self.columns}:")

    def _room(self, width: int) -> int:
        """A cell belongs to the block in which it starts, so the widest must fit beyond this."""
        cell = self._widest + 1
        return max(1, (width - LABEL - self._margin - cell - 1) // cell) * cell

    def _block_of(self, column: int, width: int) -> int:
        return int(self._starts[max(0, min(column, self.columns - 1))]) // self._room(width)

    def _cells(self, row: Row, columns: range, done: int, at: int, brackets: str, marked: str) -> list[Piece]:
        """Marks stand in the gaps, so that they move no cell. Neighbours of one style are one piece, for speed."""
        pieces: list[tuple[str, str]] = []
        gap = " "
        for column in columns:
            if column >= done and not row.ahead:
                break
            wrong = bool(row.wrong) and row.wrong[column]
            text, style = row.cells[column].rjust(self._widths[column]), MUTED if column >= done else BAD * wrong
            if column == at:
                pieces += [(brackets[0] + text + brackets[1], marked)]
                gap = ""
                continue
            text, gap = gap + text + "✗" * wrong, "" if wrong else " "
            if pieces and pieces[-1][1] == style:
                text = pieces.pop()[0] + text
            pieces.append((text, style))
        return list(pieces)
