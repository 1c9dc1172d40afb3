"""What the stepper's panels share. Each draws one trace at one step, in the room that it has."""

from collections.abc import Iterator
from itertools import islice

from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from memgp.engine import Trace

from .drawing import Piece, lines
from .session import Session

Rows = Iterator[list[Piece]]


class StepClicked(Message):
    def __init__(self, step: int) -> None:
        super().__init__()
        self.step = step


class Panel(Widget):
    """`side` is 0 for the champion, and 1 for the one that it is compared with."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Panel { text-wrap: nowrap; text-overflow: clip; }"

    def __init__(self, title: str, side: int = 0, classes: str = "panel") -> None:
        super().__init__(classes=classes)
        self.heading, self.side = title, side
        self.session: Session | None = None
        self._title = ""

    def show(self, session: Session) -> None:
        self.session = session
        if self.heading != self._title:
            self._title = self.heading
            self.border_title = Content(self.heading)
        self.refresh()

    def clear(self) -> None:
        self.session = None
        self.refresh()

    def render(self) -> Content:
        if not self.session or self.side >= len(self.session.runs):
            return Content()
        rows = self.rows(self.session, self.session.runs[self.side].trace, self.session.step)
        return lines(islice(rows, self.content_size.height))

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        raise NotImplementedError
