"""The steps around a place in an episode."""

from itertools import accumulate

from rich.text import Text
from textual.widgets import Static

from memgp.champions import Champion
from memgp.champions.explanation.readings import shown_value
from memgp.champions.rulebook.steps import Place
from memgp.engine import Trace
from memgp.engine.runtime.agent import number
from memgp.engine.runtime.program import ABSENT
from memgp.tasks import InputError
from memgp.tasks.task import lexicon_of

from ...symbol_words import input_name
from ..background import in_thread, job
from ..widgets.wide_table import needs_of
from .findings import Findings

_LEAST_GAP = 2


class _Steps(Static):
    """As many steps as there is room for, up to a place and a little past it."""

    DEFAULT_CSS = "_Steps { height: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._trace: Trace | None = None
        self._step = 0

    def _present(self, trace: Trace, step: int, title: str) -> None:
        self._trace, self._step, self.border_title = trace, step, title
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        if (trace := self._trace) is None:
            return
        room = max(1, self.size.height - 1)
        stop = min(len(trace), max(room, self._step + 1 + room // 4))
        steps = range(max(0, stop - room), stop)
        rows = [self._headings(trace), *(self._cells(trace, step) for step in steps)]
        needs = _that_fit(needs_of(rows), self.size.width)
        gap = max(_LEAST_GAP, (self.size.width - sum(needs)) // len(needs))
        lines = [Text(_spread(row, needs, gap)) for row in rows]
        lines[0].stylize("bold")
        lines[1 + steps.index(self._step)].stylize("reverse")
        self.update(Text("\n", no_wrap=True).join(lines))

    def _headings(self, trace: Trace) -> list[str]:
        return ["  step", "did", "wanted" if trace.episode.rewards is None else "reward", *trace.input_names]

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
        read = [
            input_name(trace.task, trace.episode, step, at) or _held(trace, trace.input_names[at], each)
            for at, each in enumerate(trace.read[step].tolist())
        ]
        return [f"{pointer} {step + 1:,}", f"✗ {did}" if moment.mistake else did, wanted, *read]


class Excerpt(_Steps):
    """Around the place of a table's row."""

    @job
    async def show(self, findings: Findings, place: Place) -> None:
        trace = await in_thread(findings.trace_at, place)
        episode = "The counterexample" if place.episode is None else f"Episode {place.episode + 1:,}"
        self._present(trace, place.step, f"{episode}, step {place.step + 1:,} · enter opens it in the stepper")


class AtWork(_Steps):
    """The test's first episode, with what each formula gave."""

    async def show(self, champion: Champion) -> None:
        try:
            trace = await in_thread(champion.trace)
        except InputError as error:  # such as an episode too long to trace, which must not hold up the rest of the view
            self.update(Text(f"✗ {error}"))
            return
        first_asked = int(trace.judged.argmax())
        self._present(trace, trace.mistakes[0] if trace.mistakes else first_asked, "At work on episode 1")

    def clear(self) -> None:
        self._trace = None
        self.update("")

    def _headings(self, trace: Trace) -> list[str]:
        roles = [trace.layout.roles[place] for place in _with_formulas(trace)]
        # A state is read before the step and written by it. As in the stepper, the new value has a prime.
        return [*super()._headings(trace), *(f"{role}'" if role in trace.input_names else role for role in roles)]

    def _cells(self, trace: Trace, step: int) -> list[str]:
        values = trace.role_values[step].tolist()
        written = [_held(trace, trace.layout.roles[place], values[place]) for place in _with_formulas(trace)]
        return [*super()._cells(trace, step), *written]


def _held(trace: Trace, holder: str, value: float) -> str:
    """An output holds the code of its answer, which may have a name."""
    if holder in trace.layout.outputs and (name := lexicon_of(trace.task).answer_name(value)):
        return repr(name)
    return shown_value(trace, value)


def _with_formulas(trace: Trace) -> list[int]:
    return [place for place, tap in enumerate(trace.program.taps) if tap != ABSENT]


def _that_fit(needs: list[int], width: int) -> list[int]:
    """The first columns, as many as fit whole."""
    ends = accumulate(need + _LEAST_GAP for need in needs)
    return needs[: max(1, sum(end <= width + _LEAST_GAP for end in ends))]


def _spread(row: list[str], needs: list[int], gap: int) -> str:
    return (" " * gap).join(cell.ljust(need) for cell, need in zip(row, needs, strict=False))


def _answer(trace: Trace, answer: float | None) -> str:
    if answer is None:
        return ""
    return trace.task.show_item(answer) if trace.task.uses_list or trace.layout.chosen else number(answer)
