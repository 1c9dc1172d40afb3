"""The whole episode in one bar, with its mistakes and breakpoints."""

from bisect import bisect_left
from itertools import groupby, pairwise
from typing import NamedTuple

from textual import events

from memgp.engine import Trace

from .drawing import BAD, GLYPHS, MUTED, NOW
from .panels import Panel, Rows, StepClicked
from .session import Session

_WIDEST_STEP = 4


class _Cell(NamedTuple):
    """It stands for one step or for several. A mistake among them shows first, then a breakpoint."""

    steps: range
    shown_step: int
    sign: str
    style: str = ""


def _cell(trace: Trace, breaks: list[int], steps: range) -> _Cell:
    for marked, sign, style in ((trace.mistakes, "✗", BAD), (breaks, "●", "$text-warning")):
        at = bisect_left(marked, steps.start)
        if at < len(marked) and marked[at] in steps:
            return _Cell(steps, marked[at], sign, style)
    if (rewards := trace.episode.rewards) is not None and (earned := rewards[steps.start : steps.stop]).any():
        if earned.min() < 0:
            return _Cell(steps, steps.start + int(earned.argmin()), "-", BAD)
        return _Cell(steps, steps.start + int(earned.argmax()), "+")
    if trace.layout.bid_list:
        return _Cell(steps, steps.start, GLYPHS[trace.actions[steps.start]])
    return _Cell(steps, steps.start, "▪" if trace.judged[steps.start : steps.stop].any() else "·")


class EpisodeBar(Panel):
    def __init__(self) -> None:
        super().__init__("", classes="headline")
        # The cells, with the list of breaks that they were made for. Each run and each set of breakpoints has its own.
        self._made: tuple[list[int], list[_Cell]] = [], []

    def _cells(self, session: Session) -> tuple[list[_Cell], int]:
        """The cells, and the width of each."""
        trace, breaks, room = session.trace, session.breaks(), max(1, self.content_size.width - 2)
        count = min(room, len(trace))
        if breaks is not self._made[0] or count != len(self._made[1]):
            edges = [cell * len(trace) // count for cell in range(count + 1)]
            self._made = breaks, [_cell(trace, breaks, range(*pair)) for pair in pairwise(edges)]
        return self._made[1], min(_WIDEST_STEP, room // count)

    def on_click(self, event: events.Click) -> None:
        if self.session and (offset := event.get_content_offset(self)):
            cells, width = self._cells(self.session)
            self.post_message(StepClicked(cells[max(0, min((offset.x - 1) // width, len(cells) - 1))].shown_step))

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        cells, width = self._cells(session)

        def style(cell: _Cell) -> str:
            plain = cell.style or ("$text-primary" if cell.steps.start <= step else MUTED)
            return f"{plain} {NOW}" if step in cell.steps else plain

        pieces = [("".join(cell.sign.center(width) for cell in alike), look) for look, alike in groupby(cells, style)]
        yield [("▕", MUTED), *pieces, ("▏", MUTED)]
