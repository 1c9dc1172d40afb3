"""The Inspect screen's tabs. Each works out its own content when it is first looked at."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from textual.widgets import Static, TabPane

from memgp.champions import Champion
from memgp.champions.diagnosis import own_sizes, success_by_size
from memgp.engine import Score
from memgp.engine.objectives.forecast import assess
from memgp.tasks import Episode
from memgp.tasks.series.forecast import Forecast

from ...success_words import success_text
from ...words import columns, nmse_rows, percent
from ..background import in_thread
from ..widgets.chart import Chart, Series

_SIZE_COLUMN = 6


def rewrite(label: Static, text: str | Content) -> None:
    """Textual keeps the old height if a text is replaced twice in quick succession, so ask for the layout again."""
    label.update(text)
    label.call_after_refresh(label.refresh, layout=True)


@dataclass
class EpisodeChosen(Message):
    """The stepper is to open at that step."""

    episode: Episode
    step: int
    label: str


class View(TabPane):
    TITLE = ""

    def __init__(self) -> None:
        super().__init__(self.TITLE, id=self.TITLE.lower())
        self.shown: Champion | None = None

    def applies(self, champion: Champion) -> bool:
        return champion.task.wants in ("actions", "answers")

    def wait(self) -> None:
        """Say that its content is on its way."""
        for lead in self.query(".lead").results(Static):
            rewrite(lead, "Working ...")

    async def fill(self, champion: Champion, score: Score) -> None:
        raise NotImplementedError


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
        lines = [*columns(nmse_rows(assessment)), *assessment.comparison()]
        self.query_one("#nmse", Static).update("\n".join(lines))
