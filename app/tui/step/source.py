"""A program of rules as the stepper's main panel: which rules fired on this step, and with what values."""

from collections.abc import Iterator
from functools import lru_cache
from textwrap import wrap
from typing import NamedTuple

from rich.cells import cell_len
from textual import events
from textual.geometry import Region
from textual.message import Message

from memgp.champions.explanation.chosen import RulesWhy, Turn
from memgp.champions.explanation.readings import shown_value
from memgp.engine import Trace
from memgp.engine.rules.printing import numbered_lines
from memgp.engine.rules.switching import is_off

from .drawing import GOOD, MUTED, Piece, window
from .panels import Panel, Rows
from .run import Run
from .session import Session

# A breakpoint, the cursor, whether the rule fired, and its number.
_GUTTER = len("●▶✓12 ")
_LEAST_VALUE, _LEAST_TEXT, _GAP = 6, 20, 2
_CURSOR = "bold $text-accent"


class RuleClicked(Message):
    def __init__(self, rule: int) -> None:
        super().__init__()
        self.rule = rule


class _Row(NamedTuple):
    """A long rule takes several rows. The marks are on its first, and the value on its last."""

    rule: int | None
    text: str
    is_first: bool = True
    is_last: bool = True


@lru_cache(maxsize=4)
def source_rows(run: Run, width: int) -> list[_Row]:
    assert run.rules
    rows, room = [], max(_LEAST_TEXT, width - _GUTTER - _LEAST_VALUE)
    for rule, line in numbered_lines(run.rules):
        parts = wrap(line, room, subsequent_indent="    ", break_on_hyphens=False) or [""]
        rows += [_Row(rule, part, at == 0, at == len(parts) - 1) for at, part in enumerate(parts)]
    return rows or [_Row(None, "No rules: the output stays 0.")]


class SourcePanel(Panel):
    def __init__(self, side: int) -> None:
        super().__init__("Program", side)
        self._shown: list[_Row] = []

    def show(self, session: Session) -> None:
        name = session.runs[self.side].champion.name
        self.heading = f"Program of {name}" if session.rival else "Program · ✓ fired · ↓ ↑ step by rule"
        super().show(session)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if (
            offset
            and not self.side
            and offset.y < len(self._shown)
            and (rule := self._shown[offset.y].rule) is not None
        ):
            self.post_message(RuleClicked(rule))

    def region_of(self, rule: int) -> Region | None:
        """Where the rule's text is on the screen."""
        y = next((y for y, row in enumerate(self._shown) if row.rule == rule), None)
        area = self.content_region
        return None if y is None else Region(area.x + _GUTTER, area.y + y, area.width - _GUTTER, 1)

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        run, (width, height) = session.runs[self.side], self.content_size
        why, cursor, every = run.why(step), None if self.side else session.line, source_rows(run, width)
        assert isinstance(why, RulesWhy)
        self._shown = _in_view(every, height, why.fired[-1:] if cursor is None else [cursor])
        column = max(cell_len(row.text) for row in every) + _GAP
        for row in self._shown:
            if row.rule is None:
                yield [(" " * _GUTTER + row.text, MUTED)]
                continue
            has_run = cursor is None or row.rule <= cursor
            turn = why.turns[row.rule] if has_run else Turn(None, None, None)
            style = _CURSOR if row.rule == cursor else "" if turn.effect or not has_run else MUTED
            marks = self._marks(session, row.rule, turn) if row.is_first else [" " * _GUTTER]
            values = ["off"] if is_off(why.rules[row.rule]) else _values(trace, turn)
            gap, value = _beside(row.text, values if row.is_last else [], column, width - _GUTTER)
            yield [*marks, (row.text + " " * gap, style), (value, GOOD if turn.effect else MUTED)]

    def _marks(self, session: Session, rule: int, turn: Turn) -> list[Piece]:
        is_own = not self.side
        return [
            ("●" if is_own and rule in session.rule_breaks else " ", "$text-warning"),
            ("▶" if is_own and rule == session.line else " ", _CURSOR),
            ("✓" if turn.effect else " ", GOOD),
            (f"{rule + 1:>2} ", MUTED),
        ]


def _in_view(rows: list[_Row], height: int, wanted: list[int]) -> list[_Row]:
    """What is out of sight is counted in a row of its own."""
    if len(rows) <= height:
        return rows
    centre = next((at for at, row in enumerate(rows) if row.rule in wanted), 0)
    places = window(centre, len(rows), height)
    shown = rows[places.start : places.stop]
    if places.start and height > 2:
        shown[0] = _Row(None, f"… {places.start + 1} more lines")
    if places.stop < len(rows) and height > 3:
        shown[-1] = _Row(None, f"… {len(rows) - places.stop + 1} more lines")
    return shown


def _beside(text: str, values: list[str], column: int, width: int) -> tuple[int, str]:
    """The gap after a rule's text, and the first of the values that fits. A cut value would mislead."""
    for gap, forms in ((column - cell_len(text), values), (1, values[-1:])):
        for value in forms:
            if cell_len(text) + gap + cell_len(value) <= width:
                return gap, value
    return 0, ""


def _values(trace: Trace, turn: Turn) -> list[str]:
    """What stands beside a rule, the fullest form first."""
    if turn.effect is None:
        return [f"{turn.condition.filled}: no", "no"] if turn.condition else [""]
    return list(_forms(trace, turn))


def _forms(trace: Trace, turn: Turn) -> Iterator[str]:
    assert turn.effect and turn.stored is not None
    computed, stored = shown_value(trace, turn.effect.value), shown_value(trace, turn.stored)
    result = computed if computed == stored else f"{computed} → {stored}"
    for form in (turn.effect.filled, turn.effect.reduced):
        if form and form != computed:
            yield f"{form} = {result}"
    yield f"= {result}"
    yield f"= {stored}"
