"""The registers of a program of rules, a line for each. They follow the rules as those are stepped through."""

from collections.abc import Iterator

from memgp.engine import Trace
from memgp.engine.memories.memory import NEVER

from .choice import Choice
from .drawing import MUTED, Piece, window
from .memory import NEW, Entries, Entry, pointer, shared_panel
from .run import Run
from .session import Session

_VALUE_ROOM, _REAL_ROOM, _LONGEST_NAME, _MOST_RECENT = 4, 8, 14, 30


def registers_width(trace: Trace) -> int:
    names = [len(trace.layout.memories[at].name) for at in shared_panel(trace)]
    value_room = _REAL_ROOM if trace.task.tolerance else _VALUE_ROOM
    return 1 + min(max(names, default=0), _LONGEST_NAME) + 1 + value_room + len(f" ← step {len(trace):,}")


def _recent(run: Run, memory: int, step: int, width: int) -> str:
    """Its values after the steps before this one, the latest last."""
    trace = run.trace
    column = trace.layout.read_ranges[memory].start - len(trace.layout.inputs)
    text = " ".join(map(run.item_text, trace.states[max(0, step - _MOST_RECENT) : step, column].tolist()))
    room = width - len("   was ")
    return f"   was {text if len(text) <= room else '…' + text[-room:].partition(' ')[2]}" if text else ""


class RegistersPanel(Entries):
    def show(self, session: Session) -> None:
        trace = session.runs[self.side].trace
        summaries = {trace.layout.memories[at].summary for at in shared_panel(trace)}
        shared = summaries.pop().removeprefix("register") if len(summaries) == 1 else ""
        self.heading = self._titled(f"Registers{',' * bool(shared)}{shared}")
        super().show(session)

    def entries(self, session: Session, run: Run, chosen: Choice | None) -> Iterator[Entry]:
        memories, height = shared_panel(run.trace), self.content_size.height
        names = [run.trace.layout.memories[at].name for at in memories]
        name_room = min(max(map(len, names)), _LONGEST_NAME)
        centre = memories.index(chosen.memory) if chosen and chosen.memory in memories else 0
        shown = window(centre, len(memories), height if len(memories) <= height else height - 1)
        for at in shown:
            (item,) = run.holding(memories[at], session.step, None if self.side else session.line).items
            (read,) = run.trace.histories[memories[at]].items(session.step - 1)
            since: Piece = (" ← start" if item.written == NEVER else f" ← step {item.written + 1:,}", MUTED)
            is_new = item.written == session.step
            name = names[at] if len(names[at]) <= name_room else names[at][: name_room - 1] + "…"
            value = (run.item_text(item.value).ljust(_VALUE_ROOM), NEW if is_new else "")
            note = (f" ← rule {item.rule + 1}", NEW) if is_new else since
            yield Entry(
                [pointer(chosen, memories[at], read), (name.ljust(name_room + 1), "bold"), value, note], item.written
            )
            if height >= 2 * len(memories):
                yield Entry([(_recent(run, memories[at], session.step, self.content_size.width), MUTED)])
        if len(shown) < len(memories) and height > 1:
            yield Entry([(f" … {len(memories) - len(shown)} more (tab chooses)", MUTED)])
