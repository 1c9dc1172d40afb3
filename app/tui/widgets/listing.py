"""An agent's listing: each tree node, neuron or instruction, with a value beside it. Only what is seen is drawn."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from textwrap import wrap
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from memgp.champions import Champion
from memgp.champions.explanation.chosen import rules_of
from memgp.engine.rules.printing import numbered_lines
from memgp.engine.runtime.agent import Line

_MOST_HEADING_LINES, _VALUE_ROOM = 12, 20


class Listing(ScrollView):
    """With `headings`, each part is led by its formula. Dead lines are dimmed and marked."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"listing--heading"}
    DEFAULT_CSS = """
    Listing { overflow-x: hidden; scrollbar-gutter: stable; background: transparent; }
    Listing > .listing--heading { color: $text-accent; text-style: bold; }
    """

    def __init__(self, id: str, classes: str = "panel") -> None:
        super().__init__(id=id, classes=classes)
        self._champion: Champion | None = None
        self._headings: Mapping[str, str] = {}
        self._dead: list[bool] = []
        self._widest = 0
        # A row is a heading's text, or the index of a line.
        self._rows: list[str | int] = []
        self._part_rows: dict[str, int] = {}
        self._values: Sequence[str] = ()
        self._cursor: int | None = None
        self._marked = ""
        self._width, self._style, self._heading_style = 0, Style(), Style()

    def show(self, champion: Champion | None, headings: Mapping[str, str] | None = None) -> None:
        self._champion, self._headings, self._values = champion, headings or {}, ()
        self._lines = champion.agent.lines(champion.task) if champion else []
        self._widest = max((cell_len(line.text) for line in self._lines), default=0)
        if champion:
            program = champion.agent.compile(champion.task)
            live = program.live_registers()
            self._dead = [register not in live for register in program.shown]
        self._cursor, self._marked = None, ""
        self._lay_out()
        self.scroll_to(y=0, animate=False, immediate=True)

    def annotate(self, values: Sequence[str], cursor: int | None = None, marked: str = "") -> None:
        """Set the value beside each line, and bring the cursor, or else the marked part, into view."""
        moved = (cursor, marked) != (self._cursor, self._marked)
        changed = {at for at, (old, new) in enumerate(zip_longest(self._values, values)) if old != new}
        self._values, self._cursor, self._marked = values, cursor, marked
        if moved and cursor is not None:
            self.scroll_to_region(Region(0, self._rows.index(cursor), 1, 1), animate=False, immediate=True)
        elif moved and marked in self._part_rows:
            height = 1 + sum(line.part == marked for line in self._lines)
            region = Region(0, self._part_rows[marked], 1, min(height, self.size.height))
            self.scroll_to_region(region, animate=False, immediate=True)
        if moved:
            self.refresh()
        else:
            self._redraw_lines(changed)

    def _redraw_lines(self, lines: set[int]) -> None:
        top, (width, height) = self.scroll_offset.y, self.size
        seen = self._rows[top : top + height]
        if regions := [Region(0, y, width, 1) for y, row in enumerate(seen) if row in lines]:
            self.refresh(*regions)

    def on_resize(self) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        width = max(10, self.scrollable_content_region.width)
        self._rows, self._part_rows = [], {}
        lines = self._lines if self._champion else []
        if self._champion and (rules := rules_of(self._champion.agent)):
            self._rows = [f" {text}" if place is None else place for place, text in numbered_lines(rules)]
        else:
            self._lay_out_by_part(lines, width)
        self.virtual_size = Size(width, len(self._rows))
        self.refresh()

    def _lay_out_by_part(self, lines: list[Line], width: int) -> None:
        parts = {line.part for line in lines}
        for part in (part for part in self._headings if part not in parts):
            self._rows += self._heading(part, width)
        for index, line in enumerate(lines):
            if line.part not in self._part_rows:
                self._part_rows[line.part] = len(self._rows)
                self._rows += self._heading(line.part, width)
            self._rows.append(index)

    def _heading(self, part: str, width: int) -> list[str]:
        text = f"{part} = {self._headings[part]}" if part in self._headings else part
        return wrap(text, width, subsequent_indent="  ", max_lines=_MOST_HEADING_LINES, placeholder=" …")

    def render_lines(self, crop: Region) -> list[Strip]:
        # These are slow to work out, and the same for every line.
        self._width, self._style = self.scrollable_content_region.width, self.rich_style
        self._heading_style = self._style + self.get_component_rich_style("listing--heading", partial=True)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        at, width, style = y + self.scroll_offset.y, self._width, self._style
        row = self._rows[at] if at < len(self._rows) else ""
        if isinstance(row, str):
            text = row + "  ◀ wins" * (bool(row) and row == self._marked)
            return Strip([Segment(set_cell_size(text, width), self._heading_style)])
        value = self._values[row] if row < len(self._values) else ""
        text = " " + self._lines[row].text + "  (dead)" * self._dead[row]
        # In a wide panel the values stay near their lines.
        room = max(1, min(width, self._widest + _VALUE_ROOM) - len(value) - 1)
        if cell_len(text) > room:
            # The node's own label matters more than the branches that lead to it.
            is_deep = "│" in text or text.startswith("   ")
            text = "…" + text[1 - room :] if is_deep else set_cell_size(text, room - 1) + "…"
        return Strip(
            [
                Segment(
                    set_cell_size(f"{set_cell_size(text, room)} {value}", width),
                    style + Style(dim=self._dead[row], reverse=row == self._cursor),
                )
            ]
        )
