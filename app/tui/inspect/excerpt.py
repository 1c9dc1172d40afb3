"""The steps around a place in an episode."""

from rich.text import Text
from textual.widgets import Static

from memgp.champions.rulebook.steps import Place
from memgp.engine import Trace
from memgp.engine.runtime.agent import number

from ..background import in_thread, job
from ..widgets.wide_table import needs_of
from .findings import Findings


class Excerpt(Static):
    """As many steps as there is room for, up to a place and a little past it."""

    DEFAULT_CSS = "Excerpt { height: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._trace: Trace | None = None
        self._step = 0

    @job
    async def show(self, findings: Findings, place: Place) -> None:
        trace = await in_thread(findings.trace_at, place)
        self._trace, self._step = trace, place.step
        episode = "The counterexample" if place.episode is None else f"Episode {place.episode + 1:,}"
        self.border_title = f"{episode}, step {place.step + 1:,} · enter opens it in the stepper"
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        if (trace := self._trace) is None:
            return
        room = max(1, self.size.height - 1)
        stop = min(len(trace), max(room, self._step + 1 + room // 4))
        steps = range(max(0, stop - room), stop)
        judged_by = "wanted" if trace.episode.rewards is None else "reward"
        rows = [["  step", "did", judged_by, *trace.input_names], *(self._cells(trace, step) for step in steps)]
        needs = needs_of(rows)
        gap = max(1, (self.size.width - sum(needs)) // len(needs))
        lines = [Text("".join(cell.ljust(need + gap) for cell, need in zip(row, needs, strict=True))) for row in rows]
        lines[0].stylize("bold")
        lines[1 + steps.index(self._step)].stylize("reverse")
        self.update(Text("\n", no_wrap=True).join(lines))

    def _cells(self, trace: Trace, step: int) -> list[str]:
        moment = trace[step]
        if moment.reward is not None:
            did, wanted = str(moment.action), number(moment.reward)
        elif trace.task.judges_actions:
            did, wanted = str(moment.action), str(moment.expected)
        else:
            answer = None if moment.expected_answer is None else moment.answer
            did = " ".join(text for text in (moment.action, _answer(trace, answer)) if text) or "·"
            wanted = _answer(trace, moment.expected_answer) or "·"
        pointer = "▶" if step == self._step else " "
        return [f"{pointer} {step + 1:,}", f"✗ {did}" if moment.mistake else did, wanted, *map(number, moment.inputs)]


def _answer(trace: Trace, answer: float | None) -> str:
    if answer is None:
        return ""
    return trace.task.show_item(answer) if trace.task.uses_list or trace.layout.chosen else number(answer)
