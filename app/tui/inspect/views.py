"""The Inspect screen's tabs. Each works out its own content when it is first looked at."""

from math import ceil

import numpy as np
from rich.table import Column, Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, ScrollableContainer
from textual.content import Content
from textual.widgets import Static, TabPane

from memgp.champions import Champion, Simplification
from memgp.champions.diagnosis import impacts, own_sizes, success_by_size
from memgp.champions.returns import show_return
from memgp.engine import Score
from memgp.engine.objectives.forecast import assess
from memgp.tasks.series.forecast import Forecast

from ...success_words import success_text
from ...words import chosen_memories, columns, nmse_rows, percent, size_of
from ..background import in_thread
from ..widgets.chart import Chart, Series
from ..widgets.listing import Listing

_SIZE_COLUMN = 6


def rewrite(label: Static, text: str | Content) -> None:
    """Textual keeps the old height if a text is replaced twice in quick succession, so ask for the layout again."""
    label.update(text)
    label.call_after_refresh(label.refresh, layout=True)


class View(TabPane):
    TITLE = ""

    def __init__(self) -> None:
        super().__init__(self.TITLE, id=self.TITLE.lower())
        self.shown: Champion | None = None

    def applies(self, champion: Champion) -> bool:
        return champion.task.wants in ("actions", "answers")

    async def fill(self, champion: Champion, score: Score) -> None:
        raise NotImplementedError


class ProgramView(View):
    TITLE = "Program"

    def compose(self) -> ComposeResult:
        yield Static(id="in-short", classes="panel", markup=False)
        with Horizontal():
            yield Listing("original")
            yield Listing("simplified")
            yield Static(id="invitation", classes="panel empty", markup=False)

    def applies(self, champion: Champion) -> bool:
        return True

    def present(self, champion: Champion) -> None:
        self._original, self.shown = champion, None
        listing = self.query_one("#original", Listing)
        listing.show(champion, champion.formulas())
        listing.border_title = f"Original: {size_of(champion)}"
        self._present_in_short(champion)
        self.invite(f"Press s to simplify it,\nor a for algebra alone.\n\n{_impact_legend(champion)}")

    def _present_in_short(self, champion: Champion) -> None:
        panel, rows = self.query_one("#in-short", Static), _in_short(champion)
        panel.display, panel.border_title = bool(rows), f"It chose {chosen_memories(champion)}"
        grid = Table.grid(Column(style="bold"), Column(overflow="fold"), padding=(0, 2))
        for row in rows:
            grid.add_row(*map(Text, row))
        panel.update(grid)

    def invite(self, text: str) -> None:
        self.query_one("#invitation", Static).update(text)
        self.query_one("#invitation").display, self.query_one("#simplified").display = True, False

    def present_simplified(self, result: Simplification) -> None:
        listing = self.query_one("#simplified", Listing)
        self.query_one("#invitation").display, listing.display = False, True
        listing.show(result.champion, result.formulas)
        listing.border_title = f"Simplified: {size_of(result.champion)}"
        self._present_in_short(result.champion)

    async def fill(self, champion: Champion, score: Score) -> None:
        original = self._original
        lost = await in_thread(impacts, original)
        listing = self.query_one("#original", Listing)
        text = _lost_return_text if original.task.wants == "reward" else _impact_text
        listing.annotate([text(points) for points in lost])
        listing.border_title = f"Original: {size_of(original)} · impact"


def _impact_legend(champion: Champion) -> str:
    measure = "mean return" if champion.task.wants == "reward" else "score"
    return f"Beside each line is its impact: how the {measure} changes when a constant replaces it. · is no change."


def _impact_text(points: float) -> str:
    if abs(points) >= 0.5:
        return f"{-points:+.0f}"
    return "~0" if points else "·"


def _lost_return_text(lost: float) -> str:
    shown = show_return(-lost, 2)
    return "·" if shown == "0" else shown if lost > 0 else f"+{shown}"


def _in_short(champion: Champion) -> list[list[str]]:
    """A line for each memory that was chosen, with its formulas, and one for the output."""
    layout, formulas = champion.agent.compile(champion.task).layout, champion.formulas()
    if not layout.chosen:
        return []
    rows, notes = [], champion.agent.memory_notes(champion.task)
    for memory in layout.memories:
        parts = [f"{role.removeprefix(f'{memory.name}.')} = {formulas[role]}" for role in memory.roles]
        note = "" if notes[memory.name] == memory.kind else f"  ({notes[memory.name]})"
        rows.append([memory.name, ";  ".join(parts).removeprefix(f"{memory.name} ") + note])
    return [*rows, *([role, f"= {formulas[role]}"] for role in layout.outputs)]


class NetworkView(View):
    TITLE = "Network"

    def compose(self) -> ComposeResult:
        yield ScrollableContainer(Static("Working ...", markup=False, classes="unwrapped"))

    def applies(self, champion: Champion) -> bool:
        return champion.agent.diagram(champion.task) is not None

    async def fill(self, champion: Champion, score: Score) -> None:
        self.query_one(Static).update(champion.agent.diagram(champion.task) or "")


class DepthView(View):
    TITLE = "Depth"
    _columns: tuple[tuple[str, str], ...] = ()
    _unit = ""

    def compose(self) -> ComposeResult:
        yield Chart()
        yield Static(id="sizes", markup=False)

    def applies(self, champion: Champion) -> bool:
        return super().applies(champion) and bool(champion.task.size_option)

    async def fill(self, champion: Champion, score: Score) -> None:
        results, own = await in_thread(success_by_size, champion), own_sizes(champion.task)
        self._unit = unit = champion.task.size_option or ""
        caption = f"% by {unit}, on up to 50 episodes each"
        if own:
            caption += f" · * the task's {unit}, {'-'.join(map(str, own))}: {success_text(champion, score)}"
        if results:
            series = Series("S", "success", np.log10(list(results)), list(results.values()))
            self.query_one(Chart).draw([series], caption, powers_of_ten=True)
        self._columns = tuple((f"{size}*" if size in own else str(size), percent(results[size])) for size in results)
        self.on_resize()

    def on_resize(self) -> None:
        """The table fills the width, and folds where that is too little."""
        label = 2 + max(len(self._unit), len("success"))
        room, count = max(_SIZE_COLUMN, self.size.width - label), max(1, len(self._columns))
        folds = ceil(count / (room // _SIZE_COLUMN))
        in_a_fold, lines = ceil(count / folds), []
        for first in range(0, len(self._columns), in_a_fold):
            rows = zip(*self._columns[first : first + in_a_fold], strict=True)
            for name, cells in zip((self._unit, "success"), rows, strict=True):
                lines.append(f" {name}".ljust(label) + "".join(cell.rjust(room // in_a_fold) for cell in cells))
        rewrite(self.query_one("#sizes", Static), "\n".join(lines))


class ForecastView(View):
    TITLE = "Forecast"

    def compose(self) -> ComposeResult:
        yield Chart()
        yield Static(id="nmse", markup=False)

    def applies(self, champion: Champion) -> bool:
        return isinstance(champion.task, Forecast)

    async def fill(self, champion: Champion, score: Score) -> None:
        if not isinstance(task := champion.task, Forecast):
            return
        assessment = await in_thread(assess, champion.agent.compile(task), task)
        truth, split = task.series, task.periods[0].stop
        # The test periods and as much again: a terminal cannot resolve the whole series.
        first = max(1, 2 * split - len(truth))
        times = np.arange(first, len(truth)) + task.first_time
        series = [
            Series("T", "truth", times, truth[first:]),
            Series("F", "forecast", times, assessment.predicted[first - 1 : -1]),
        ]
        margin = np.ptp(truth) / 10
        self.query_one(Chart).draw(
            series, f"the test begins at {split + task.first_time}", (truth.min() - margin, truth.max() + margin)
        )
        lines = [*columns(nmse_rows(assessment), " "), *(f" {line}" for line in assessment.comparison())]
        self.query_one("#nmse", Static).update("\n".join(lines))
