"""The stepper's panels. Each draws one trace at one step, in the room that it has."""

import math
from collections.abc import Iterator

from textual.content import Content
from textual.widget import Widget

from memgp.engine import Trace
from memgp.engine.runtime.agent import number
from memgp.tasks import Action
from memgp.tasks.teacher import ACTIONS

from .drawing import BAD, GOOD, MUTED, Piece, lines, mark, sparkline, tight
from .session import Session

Rows = Iterator[list[Piece]]


class Panel(Widget):
    """`side` is 0 for the champion, and 1 for the one that it is compared with."""

    DEFAULT_CSS = "Panel { text-wrap: nowrap; text-overflow: clip; }"

    def __init__(self, title: str, side: int = 0) -> None:
        super().__init__(classes="panel")
        self.heading, self.side = title, side
        self.session: Session | None = None

    def show(self, session: Session) -> None:
        self.session = session
        name = (session.champion, session.rival or session.champion)[self.side].name
        self.border_title = Content(
            f"{self.heading}: {name}" if session.rival and isinstance(self, Bids) else self.heading
        )
        self.refresh(layout=self.styles.height is not None and self.styles.height.is_auto)

    def render(self) -> Content:
        if not self.session or self.side >= len(self.session.traces):
            return Content()
        return lines(self.rows(self.session, self.session.traces[self.side], self.session.step))

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        raise NotImplementedError


class Bids(Panel):
    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        bids, action = trace.bids(step), int(trace.actions[step])
        finite = [bid for bid in bids if bid is not None and math.isfinite(bid)]
        low, high, room = min([0.0, *finite]), max([0.0, *finite]), self.content_size.width - 24
        for role, bid in enumerate(bids):
            wanted = trace.task.judges_actions and trace.wrong[step] and role == trace.episode.actions[step]
            tied = bid is not None and (bid == bids[action] or math.isnan(bid))
            note: Piece = (
                ("wins", BAD if trace.wrong[step] else f"bold {GOOD}")
                if role == action
                else ("tie", "$text-warning")
                if tied
                else ""
            )
            share = (
                0.0
                if bid is None
                else (bid / 2 - low / 2) / (high / 2 - low / 2 or 1)
                if math.isfinite(bid)
                else float(not bid < 0)
            )
            bar = f"{'█' * round(share * room):<{room}} " if room > 1 else ""
            value = "none" if bid is None else tight(bid, 7)
            name = (f"{ACTIONS[role]:<8}", "bold underline" if wanted else "bold" if role == action else "")
            yield [name, f"{value:>8} ", (bar, "$text-primary"), note or ("wanted" * bool(wanted), "bold")]


class Memory(Panel):
    def show(self, session: Session) -> None:
        self.heading = f"List memory ({session.traces[-self.side].sizes[session.step]:,})"
        super().show(session)

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        items, show, action = trace.memory(step), trace.task.show_item, int(trace.actions[step])
        room = self.content_size.height
        if action in (Action.POP_HEAD, Action.POP_TAIL):
            popped, room = trace.popped(step), room - 1
            judged = trace.task.answer == "popped" and not math.isnan(wanted := trace.episode.answers[step])
            yield [
                ("out  ", "bold"),
                ("nothing" if popped is None else show(popped), "bold"),
                mark(popped != wanted) if judged else "",
            ]
        if not items:
            yield [("(empty)", MUTED)]
        first = len(items) if len(items) <= room else max(1, (room - 1) // 2)
        skipped = max(0, len(items) - max(3, room) + 1) if len(items) > max(3, room) else 0
        for at in [*range(first), *range(first + skipped, len(items))]:
            if skipped and at == first + skipped:
                yield [(f"     ⋮ {skipped:,} more", MUTED)]
            last, new = at == len(items) - 1, action == Action.PUSH and at == len(items) - 1
            end = "only" if last and not at else "head" if not at else "tail" if last else ""
            yield [(f"{end:<5}", MUTED), (show(items[at]), "bold" * new), (" ← in" * new, "bold $text-accent")]


class State(Panel):
    """Before and after this step, with its recent past. A linear program's registers follow its instructions."""

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        if not any(other.program.states for other in session.traces):
            yield [("None: it acts on its inputs alone.", MUTED)]
        width = max((len(name) for other in session.traces for name in other.program.states), default=0)
        width += len("rival ") * bool(session.rival)
        for other in session.traces:
            names, after = other.program.states, other.states[step].tolist()
            before = other.read[step, len(other.program.inputs) :].tolist()
            if other is trace and session.line is not None:
                agent = session.champion.agent
                after = agent.states_after_line(session.line, before, trace.line_values(step)) or after
            labels = [name if other is trace else f"rival {name}" for name in names]
            room = max(1, self.content_size.width - width - 25)
            for at, label in enumerate(labels):
                past = sparkline(other.states[max(0, step + 1 - room) : step + 1, at])
                changed = "bold" if repr(after[at]) != repr(before[at]) else ""
                yield [
                    (f"{label:<{width}} ", MUTED),
                    f"{number(before[at]):>9} → ",
                    (f"{number(after[at]):<10} ", changed),
                    (past, "$text-primary"),
                ]
