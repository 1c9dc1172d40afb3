"""The library's table: which rows show, in what order, and which are marked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.text import Text
from textual.color import Color
from textual.widgets import DataTable
from textual.widgets.data_table import RowKey

from .names import shortened
from .rows import MARK_WIDTH, Row, column_widths, folded_texts

_VERDICT_COLOURS = {"✓": "success", "✗": "error", "?": "warning"}


class LibraryTable(DataTable[Text]):
    DEFAULT_CSS = "LibraryTable { height: 1fr; overflow-x: hidden; }"

    def __init__(self) -> None:
        super().__init__(cursor_type="row", zebra_stripes=True)
        self.every: list[Row] = []
        self.shown: list[Row] = []
        self.marked: set[Path] = set()
        self.words: list[str] = []
        # The sets that are shown row by row. Any other is one row, that of its first member.
        self.unfolded: set[str] = set()
        self._folded: dict[Row, list[Row]] = {}
        self.order: tuple[str, bool] | None = None
        self._widths: dict[str, int] = {}
        self._short_names: dict[str, str] = {}
        self._filled_at = 0

    @property
    def selected(self) -> Row | None:
        return self.shown[self.cursor_row] if 0 <= self.cursor_row < len(self.shown) else None

    def members(self, row: Row) -> list[Row]:
        """The champions that a row stands for."""
        return self._folded.get(row, [row])

    def _fold(self, select: Path | None) -> Path | None:
        """A filter looks into the sets. Gives the path of the row that stands for the selected champion."""
        sets = defaultdict(list)
        for row in self.shown if not self.words else ():
            if row.set_name and row.set_name not in self.unfolded:
                sets[row.set_name].append(row)
        self._folded = {members[0]: members for members in sets.values() if len(members) > 1}
        leaders = {row: leader for leader, members in self._folded.items() for row in members}
        self.shown = [row for row in self.shown if leaders.get(row, row) is row]
        return next((leader.entry.path for row, leader in leaders.items() if row.entry.path == select), select)

    def on_resize(self) -> None:
        if self.every and self.size.width != self._filled_at:
            self.fill()

    def _update_dimensions(self, new_rows: Iterable[RowKey]) -> None:
        # Textual would measure every new cell, which is a third of a large library's time. All sizes are given here.
        super()._update_dimensions(())

    def fill(self, select: Path | None = None) -> None:
        """The cursor stays on its champion, or where that was."""
        select, place = select or (self.selected.entry.path if self.selected else None), self.cursor_row
        self.shown = [row for row in self.every if not self.words or row.matches(self.words)]
        if self.order:
            column, backward = self.order
            self.shown.sort(key=lambda row: row.sort_key(column), reverse=backward)
        select, self._filled_at = self._fold(select), self.size.width
        self._widths = column_widths(self.every, self.size.width)
        self._short_names = shortened((row.entry.name for row in self.every), self._widths["name"] - MARK_WIDTH)
        self.clear(columns=True)
        for column, width in self._widths.items():
            arrow = {(column, False): "▲", (column, True): "▼"}.get(self.order or ("", False), "")
            self.add_column(" " * MARK_WIDTH * (column == "name") + column + arrow, width=width, key=column)
        for row in self.shown:
            self.add_row(*self._cells(row).values(), key=str(row.entry.path))
        self.move_cursor(row=next((at for at, row in enumerate(self.shown) if row.entry.path == select), place))

    def _cells(self, row: Row) -> dict[str, Text]:
        members = self.members(row)
        mark = "● " if row.entry.path in self.marked else "▸ " if len(members) > 1 else "  "
        texts = folded_texts(members) if len(members) > 1 else row.texts | {"name": self._short_names[row.entry.name]}
        texts["name"] = mark + texts["name"]
        cells = {column: Text(texts[column], no_wrap=True, overflow="ellipsis", end="") for column in self._widths}
        if colour := _VERDICT_COLOURS.get(texts["verdict"][0]):
            cells["verdict"].stylize(Color.parse(self.app.theme_variables[colour]).hex6)
        return cells

    def redraw(self, rows: Sequence[Row]) -> None:
        for row in [*rows, *(leader for leader, members in self._folded.items() if not set(members).isdisjoint(rows))]:
            if str(row.entry.path) in self.rows:
                cells = self._cells(row)
                for column in ("name", "success", "verdict"):
                    self.update_cell(str(row.entry.path), column, cells[column])

    def toggle(self, rows: Sequence[Row]) -> None:
        """Mark them all, or else unmark them."""
        paths = {row.entry.path for row in rows}
        self.marked = self.marked - paths if paths <= self.marked else self.marked | paths
        self.redraw(rows)

    def sort_by(self, column: str, backward: bool) -> None:
        self.order = column, backward
        self.fill()

    def sort_by_next(self) -> None:
        columns = list(self._widths) or ["name"]
        current = columns.index(self.order[0]) if self.order and self.order[0] in columns else -1
        self.sort_by(columns[(current + 1) % len(columns)], False)

    def on_data_table_header_selected(self, event: DataTable.HeaderSelected) -> None:
        column = str(event.column_key.value)
        self.sort_by(column, self.order == (column, False))

    def next_incomplete(self) -> Row | None:
        """The chosen row first, then from the top of the view down."""
        top = round(self.scroll_y)
        rows = (*self.shown[self.cursor_row : self.cursor_row + 1], *self.shown[top:], *self.every)
        return next((row for row in rows if not row.is_complete), None)
