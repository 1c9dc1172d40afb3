"""What the stepper's panels share. Each draws one trace at one step, in the room that it has."""

from collections.abc import Iterator
from itertools import islice, zip_longest

from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from memgp.engine import Trace

from .drawing import Piece, joined
from .session import Session

Rows = Iterator[list[Piece]]


class StepClicked(Message):
    def __init__(self, step: int) -> None:
        super().__init__()
        self.step = step


class Panel(Widget):
    """`side` is 0 for the champion, and 1 for the one that it is compared with.

    Drawing is most of what a key costs, so a panel draws line by line, and only the lines that changed.
    """

    ALLOW_SELECT = False

    def __init__(self, title: str, side: int = 0, classes: str = "panel") -> None:
        self._looks: dict[str, Style] = {}
        super().__init__(classes=classes)
        self.heading, self.side = title, side
        self.session: Session | None = None
        self._title = ""
        self._shown_rows: list[list[Piece]] = []
        self._shown_size: Size | None = None

    def show(self, session: Session) -> None:
        self.session = session
        if self.heading != self._title:
            self._title = self.heading
            self.border_title = Content(self.heading)
        before = self._shown_rows
        self._take_rows()
        changed = [y for y, (old, new) in enumerate(zip_longest(before, self._shown_rows)) if old != new]
        if changed:
            self.refresh(*(Region(0, y, self.content_size.width, 1) for y in changed))

    def clear(self) -> None:
        if self.session:
            self.session, self._shown_rows = None, []
            self.refresh()

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        raise NotImplementedError

    def _take_rows(self) -> None:
        session, self._shown_size, self._shown_rows = self.session, self.content_size, []
        if session and session.is_traced and self.side < len(session.runs) and self.content_size.area:
            rows = self.rows(session, session.runs[self.side].trace, session.step)
            self._shown_rows = list(islice(rows, self.content_size.height))

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._shown_size != self.content_size:
            self._take_rows()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        row = self._shown_rows[y] if y < len(self._shown_rows) else []
        strip = Strip([Segment(text, self._look(style)) for text, style in joined(row)])
        return strip.adjust_cell_length(self._shown_size.width if self._shown_size else 0, self._look(""))

    def _look(self, style: str) -> Style:
        if style not in self._looks:
            self._looks[style] = (self.visual_style + self.app.stylesheet.parse_style(style)).rich_style
        return self._looks[style]

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._looks.clear()
