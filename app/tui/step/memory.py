"""The memory column: a panel for each memory, and one for all of a program's states."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from textual import events

from memgp.champions.explanation.readings import shown_value
from memgp.engine import Trace
from memgp.engine.memories.memory import NEVER, Item
from memgp.engine.runtime.agent import number

from ...words import plural
from .choice import Choice
from .drawing import BAD, MUTED, Piece, mark, sparkline, tight, window
from .panels import Panel, Rows, StepClicked
from .run import Holding, Run
from .session import Session

_CHOSEN, NEW, _READ = "bold $text-accent", "bold $text-success", "bold $text-primary"
# Besides the item, an entry has the pointer and a label before it, and the step and a mark after it.
_BEFORE, _STEP, _MARK = 6, 6, 5
ENTRY_WITHOUT_ITEM = _BEFORE + _STEP + _MARK


class Entry(NamedTuple):
    """A line of a panel, with the step to which a click on it goes."""

    pieces: list[Piece]
    writer: int = NEVER

    @property
    def width(self) -> int:
        return sum(len(piece if isinstance(piece, str) else piece[0]) for piece in self.pieces)


def own_panels(trace: Trace) -> list[int]:
    """The memories that get a panel each. The states that an agent is given share one, as do the registers of rules."""
    is_team = trace.layout.chosen and not trace.layout.is_of_rules
    return [at for at, memory in enumerate(trace.layout.memories) if is_team or not memory.single]


def shared_panel(trace: Trace) -> list[int]:
    own = own_panels(trace)
    return [at for at in range(len(trace.layout.memories)) if at not in own]


def places_to_show(count: int, room: int, anchors: Iterable[int]) -> list[int]:
    """All places if they fit. Else those nearest to the anchors, leaving a row for each gap."""
    if count <= room:
        return list(range(count))
    anchors = list(dict.fromkeys(anchors))
    shown: set[int] = set()
    rows = 1
    for at in (anchor + way * distance for distance in range(room) for anchor in anchors for way in (1, -1)):
        if 0 <= at < count and at not in shown:
            # It takes the row of the gap that it lies in, and a gap may be left on either side.
            gaps_left = sum(0 <= beside < count and beside not in shown for beside in (at - 1, at + 1))
            if rows + gaps_left <= room:
                shown.add(at)
                rows += gaps_left
    return sorted(shown) or anchors[:1]


class Entries(Panel):
    """Entries fill it column by column."""

    def __init__(self, side: int) -> None:
        super().__init__("", side)
        self._entries: list[Entry] = []
        self._column_width = 1

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            column = min(offset.x // self._column_width, (len(self._entries) - 1) // self.content_size.height)
            at = column * self.content_size.height + offset.y
            if 0 <= at < len(self._entries) and self._entries[at].writer != NEVER:
                self.post_message(StepClicked(self._entries[at].writer))

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        self._column_width, height = max(1, self.content_size.width), self.content_size.height
        self._entries = list(self.entries(session, session.runs[self.side], session.choice if self.side == 0 else None))
        for y in range(height):
            beside = self._entries[y::height]
            yield [piece for entry in beside for piece in (*entry.pieces, " " * (self._column_width - entry.width))]

    def entries(self, session: Session, run: Run, chosen: Choice | None) -> Iterator[Entry]:
        raise NotImplementedError

    def _titled(self, title: str) -> str:
        return f"Rival: {title}" if self.side else title

    def _value_entries(
        self, run: Run, step: int, memory: int, chosen: Choice | None, now: float | None = None
    ) -> list[Entry]:
        """A single value before and after the step, or as it is `now`; then where it came from, and its past."""
        trace, history, width = run.trace, run.trace.histories[memory], self.content_size.width
        (before,), (after,) = history.items(step - 1), history.items(step)
        value, name = after.value if now is None else now, history.memory.name
        room = max(4, (width - len(name) - 5) // 2)
        first: list[Piece] = [pointer(chosen, memory, before), (f"{name} ", "bold"), _fitted(before.value, room)]
        change: list[Piece] = [" → ", (_fitted(value, room), NEW)] if repr(value) != repr(before.value) else []
        if run.items_read(step, memory) and Entry(first + change).width + _MARK <= width:
            first.append((" read", _READ))
        since = " from the start " if before.written == NEVER else f" from step {before.written + 1:,} "
        column = trace.layout.read_ranges[memory].start - len(trace.program.inputs)
        past = trace.states[max(0, step + 1 - max(1, width - len(since))) : step + 1, column]
        second: list[Piece] = [(since, MUTED), (sparkline(past), "$text-primary")]
        return [Entry(first + change, before.written), Entry(second, before.written)]


def _fitted(value: float, room: int) -> str:
    return number(value) if len(number(value)) <= room else tight(value, room)


def pointer(chosen: Choice | None, memory: int, item: Item) -> Piece:
    return ("▸", _CHOSEN) if chosen and chosen.is_of(memory, item) else " "


def _note(text: str) -> Entry:
    return Entry([(" " * _BEFORE + text, MUTED)])


class MemoryPanel(Entries):
    memory = 0

    def on_resize(self) -> None:
        if self.session and self.session.is_traced:
            self.show(self.session)

    def _holding(self, session: Session) -> Holding:
        run = session.runs[self.side]
        return run.holding(self.memory, session.step, session.line if run.rules and not self.side else None)

    def show(self, session: Session) -> None:
        memory = session.runs[self.side].trace.layout.memories[self.memory]
        title = memory.summary.replace(memory.kind, memory.name)
        count = "" if memory.single else f" · {plural(len(self._holding(session).items), 'item')}"
        if len(self._titled(title + count)) > self.content_size.width - 2:
            title = memory.name
        self.heading = self._titled(title.capitalize() + count)
        super().show(session)

    def entries(self, session: Session, run: Run, chosen: Choice | None) -> Iterator[Entry]:
        step, history, height = session.step, run.trace.histories[self.memory], self.content_size.height
        if history.memory.single:
            yield from self._value_entries(run, step, self.memory, chosen)[:height]
            return
        items, removed, is_lost = self._holding(session)
        read = {item.origin for item in run.items_read(step, self.memory)}
        gone = [self._removed_entry(run, step, item, chosen, item.origin in read, is_lost) for item in removed]
        # What left is drawn at the end by which it left.
        left_last = history.memory.end_names[0] == "" or (history.memory.acts and run.trace.action(step) == "pop_tail")
        header = height - len(removed) > 3
        room = height * self._share_the_width(run, len(items) + len(removed) + header) - len(removed) - header
        if header:
            yield _note("item".ljust(self._item_room + _STEP - len("written")) + "written")
        yield from () if left_last else gone
        if not items and room > 0:
            yield _note("(empty)")
        marked = read | ({chosen.item.origin} if chosen and chosen.memory == self.memory else set())
        anchors = [at for at, item in enumerate(items) if item.origin in marked or item.written == step]
        (first, last), next_place = history.memory.end_names, 0
        for at in places_to_show(len(items), room, [*anchors, 0, len(items) - 1]) if room > 0 else ():
            if at > next_place and room > 2:
                yield _note(f"… {at - next_place:,} more")
            item, next_place = items[at], at + 1
            names = [name for name, end in ((first, 0), (last, len(items) - 1)) if name and at == end]
            label = "only" if len(names) > 1 else "".join(names)
            note: Piece = (" ← in", NEW) if item.written == step else (" read", _READ) if item.origin in read else ""
            yield self._entry(run, item, chosen, (label, MUTED), note)
        if next_place < len(items) and room > 1:
            yield _note(f"… {len(items) - next_place:,} more")
        yield from reversed(gone) if left_last else ()

    def _share_the_width(self, run: Run, entries: int) -> int:
        """Gives the number of columns: as many as the entries need, and the width allows."""
        width, height = self.content_size.width, max(1, self.content_size.height)
        most = max(1, width // (ENTRY_WITHOUT_ITEM + max(6, run.item_width)))
        columns = max(1, min(most, math.ceil(entries / height)))
        self._column_width = max(1, min(width // columns, ENTRY_WITHOUT_ITEM + max(16, run.item_width + 4)))
        return columns

    @property
    def _item_room(self) -> int:
        return max(6, self._column_width - ENTRY_WITHOUT_ITEM)

    def _removed_entry(
        self, run: Run, step: int, item: Item, chosen: Choice | None, read: bool, is_lost: bool
    ) -> Entry:
        trace = run.trace
        label = ("lost", BAD) if is_lost else ("out" if item.key is None else "was", "bold $text-warning")
        note: Piece = (" read", _READ) if read else " "
        if trace.task.answer == "popped" and not math.isnan(wanted := trace.episode.answers[step]):
            note = mark(item.value != wanted)
        return self._entry(run, item, chosen, label, note)

    def _entry(self, run: Run, item: Item, chosen: Choice | None, label: tuple[str, str], note: Piece) -> Entry:
        text, written = run.item_text(item.value), f" {item.written + 1:,}"
        if item.key is not None:
            text = f"{shown_value(run.trace, item.key, 10)}: {text}"
        room = self._item_room + _STEP - len(written)
        text = text.ljust(room) if len(text) <= room else text[: room - 1] + "…"
        start = [pointer(chosen, self.memory, item), (label[0].ljust(_BEFORE - 1), label[1])]
        return Entry([*start, (text, "bold" if note else ""), (written, MUTED), note], item.written)


class StatePanel(Entries):
    """A linear program's registers follow its instructions."""

    def show(self, session: Session) -> None:
        self.heading = self._titled("Program state")
        super().show(session)

    def entries(self, session: Session, run: Run, chosen: Choice | None) -> Iterator[Entry]:
        trace, step, memories = run.trace, session.step, shared_panel(run.trace)
        if not memories:
            yield Entry([("None: it keeps nothing.", MUTED)])
            return
        midway = None
        if self.side == 0 and session.line is not None:
            before = trace.read[step, len(trace.program.inputs) :].tolist()
            midway = run.champion.agent.states_after_line(session.line, before, trace.line_values(step))
        height = self.content_size.height
        rows_each = 2 if 2 * len(memories) <= height else 1
        centre = memories.index(chosen.memory) if chosen and chosen.memory in memories else 0
        shown = window(centre, len(memories), height if len(memories) <= height else height - 1)
        for at in shown:
            yield from self._value_entries(run, step, memories[at], chosen, midway[at] if midway else None)[:rows_each]
        if len(shown) < len(memories) and height > 1:
            yield Entry([(f" … {len(memories) - len(shown)} more (] chooses)", MUTED)])
