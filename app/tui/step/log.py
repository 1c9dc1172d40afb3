"""The steps around this one as a table: what each read, bid, gave and left in the memories."""

from collections.abc import Callable

from textual import events

from memgp.engine import Trace
from memgp.engine.runtime.names import names_of
from memgp.engine.runtime.program import ABSENT
from memgp.tasks.teacher import ACTIONS

from .drawing import BAD, MUTED, NOW, window
from .panels import Panel, Rows, StepClicked
from .session import Session
from .timeline import Track, short, tracks

_MOST_INPUTS = 4


def _columns(session: Session) -> list[Track]:
    """The most telling first, as those that do not fit are left out."""
    trace, layout = session.trace, session.trace.layout
    names = names_of(layout.lexicon)

    def role(place: int) -> Callable[[int], str]:
        return lambda at: short(float(trace.role_values[at, place]))

    def state(column: int) -> Callable[[int], str]:
        return lambda at: names.name_of(value := float(trace.states[at, column])) or short(value)

    columns = tracks(session, _MOST_INPUTS)
    if layout.bid_list:
        columns.append(Track("size", lambda at: str(trace.sizes[at]), False))
        bids = [place for place in range(len(ACTIONS)) if trace.program.taps[place] != ABSENT]
        columns += [Track(ACTIONS[place], role(place), False) for place in bids]
    columns += [Track(f"{name}'", state(column), False) for column, name in enumerate(trace.program.states)]
    for memory, places in zip(layout.memories, layout.tap_ranges, strict=True):
        if not memory.single and not memory.acts:
            columns += [Track(layout.roles[place], role(place), False) for place in places]
    return columns


class StepLog(Panel):
    def _steps(self, session: Session) -> range:
        return window(session.step, len(session.trace), self.content_size.height - 1)

    def on_click(self, event: events.Click) -> None:
        if self.session and (offset := event.get_content_offset(self)):
            steps = self._steps(self.session)
            if 0 < offset.y <= len(steps):
                self.post_message(StepClicked(steps[offset.y - 1]))

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        steps, room = self._steps(session), self.content_size.width - 2
        lines = [""] * (len(steps) + 1)
        for track in (Track("step", lambda at: f"{at + 1:,}", True), *_columns(session)):
            texts = [track.label, *(track.text(at) if track.foreseen or at <= step else "" for at in steps)]
            width = max(5, *map(len, texts)) + 1
            if len(lines[0]) + width > room:
                break
            lines = [line + text.rjust(width) for line, text in zip(lines, texts, strict=True)]
        yield [(f" {lines[0]}", MUTED)]
        for at, line in zip(steps, lines[1:], strict=True):
            sign = ("✗", BAD) if trace.wrong[at] else (" ", "")
            yield [sign, (f"{line} ", NOW if at == step else MUTED if at > step else "")]
