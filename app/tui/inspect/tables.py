"""A table that uses the whole width, and the steps around a place in an episode."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text
from textual.widgets import DataTable, Static

from memgp.champions import Champion
from memgp.champions.champion import test_episode
from memgp.champions.rulebook.steps import Place
from memgp.engine import Trace
from memgp.engine.runtime.agent import number

from ..background import in_thread, job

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
        self._laid_out_at = self.app.size.width
        if not self._texts:
            return
        header, *rows = self._texts
        for label, width in zip(header, fitted(needs_of(self._texts), self._laid_out_at), strict=True):
            self.add_column(Text(label), width=width)
        for row in rows:
            style = "bold" if row[0].startswith("✗") else ""
            self.add_row(*(Text(text, style) for text in row), height=None)
        self.call_after_refresh(self.move_cursor, row=chosen)


class Excerpt(Static):
    """As many steps as there is room for, up to a place and a little past it."""

    DEFAULT_CSS = "Excerpt { height: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._trace: Trace | None = None
        self._step = 0

    @job
    async def show(self, champion: Champion, place: Place) -> None:
        trace = await in_thread(lambda: champion.trace(test_episode(champion.task, 0, place.episode)))
        self._trace, self._step = trace, place.step
        self.border_title = f"Episode {place.episode + 1:,}, step {place.step + 1:,} · enter opens it in the stepper"
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        if (trace := self._trace) is None:
            return
        room = max(1, self.size.height - 1)
        stop = min(len(trace), max(room, self._step + 1 + room // 4))
        steps = range(max(0, stop - room), stop)
        rows = [["  step", "did", "wanted", *trace.input_names], *(self._cells(trace, step) for step in steps)]
        needs = needs_of(rows)
        gap = max(1, (self.size.width - sum(needs)) // len(needs))
        lines = [Text("".join(cell.ljust(need + gap) for cell, need in zip(row, needs, strict=True))) for row in rows]
        lines[0].stylize("bold")
        lines[1 + steps.index(self._step)].stylize("reverse")
        self.update(Text("\n", no_wrap=True).join(lines))

    def _cells(self, trace: Trace, step: int) -> list[str]:
        moment = trace[step]
        if trace.task.judges_actions:
            did, wanted = str(moment.action), str(moment.expected)
        else:
            did = " ".join(text for text in (moment.action, _answer(trace, moment.answer)) if text)
            wanted = _answer(trace, moment.expected_answer) or "·"
        pointer = "▶" if step == self._step else " "
        return [f"{pointer} {step + 1:,}", f"✗ {did}" if moment.mistake else did, wanted, *map(number, moment.inputs)]


def _answer(trace: Trace, answer: float | None) -> str:
    if answer is None:
        return ""
    return trace.task.show_item(answer) if trace.task.uses_list else number(answer)
