"""A table that uses the whole width of the screen."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text
from textual.widgets import DataTable

_CELL_PADDING, _SCROLLBAR, _NARROWEST = 2, 1, 4


def fitted(needs: Sequence[int], width: int) -> list[int]:
    """Widths that fill a table: spare room is shared evenly, and the widest columns give up what is lacking."""
    room = width - _CELL_PADDING * len(needs) - _SCROLLBAR
    spare = max(0, room - sum(needs))
    widths = [need + spare // len(needs) for need in needs]
    while sum(widths) > room and max(widths) > _NARROWEST:
        widths[widths.index(max(widths))] -= 1
    return widths


def needs_of(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(*rows, strict=True)]


class WideTable(DataTable[Text]):
    """Cells wrap. A column with nothing in it is left out, and a row that begins with ✗ is bold."""

    DEFAULT_CSS = "WideTable { height: auto; max-height: 55%; overflow-x: hidden; background: transparent; }"

    def __init__(self) -> None:
        super().__init__(cursor_type="row", zebra_stripes=True)
        self._texts: list[list[str]] = []
        self._laid_out_at = 0

    def show(self, header: Sequence[str], rows: Sequence[Sequence[str]], chosen: int = 0) -> None:
        used = [index for index in range(len(header)) if any(row[index] for row in rows)]
        self._texts = [[row[index] for index in used] for row in (header, *rows)] if rows else []
        self._lay_out(chosen)

    def on_resize(self) -> None:
        if self.app.size.width != self._laid_out_at:
            self._lay_out(self.cursor_row)

    def _lay_out(self, chosen: int) -> None:
        self.clear(columns=True)
        self._laid_out_at, self.show_header = self.app.size.width, bool(self._texts)
        if not self._texts:
            return
        header, *rows = self._texts
        for label, width in zip(header, fitted(needs_of(self._texts), self._laid_out_at), strict=True):
            self.add_column(Text(label), width=width)
        for row in rows:
            style = "bold" if row[0].startswith("✗") else ""
            self.add_row(*(Text(text, style) for text in row), height=None)
        self.call_after_refresh(self.move_cursor, row=chosen)
