"""A run's curves, and its best agent as it changes."""

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from ...words import size_of
from ..widgets.chart import Chart
from ..widgets.program import program_lines
from .progress import Progress

# Drawing the chart takes a tenth of a second, which the search and the keys would miss.
_CHART_SECONDS = 1.0


class RunView(Vertical):
    DEFAULT_CSS = """
    RunView { height: 1fr; }
    RunView #best { height: 1fr; }
    RunView Chart { min-height: 8; }
    .-tall RunView #best { height: auto; min-height: 12; max-height: 55%; }
    """
    SCOPED_CSS = False

    def __init__(self) -> None:
        super().__init__()
        self._undrawn: Progress | None = None
        self._listed: object = None

    def compose(self) -> ComposeResult:
        yield Chart()
        yield VerticalScroll(Static(id="formulas"), id="best", classes="panel")

    def on_mount(self) -> None:
        self.set_interval(_CHART_SECONDS, self._draw_chart)

    def show(self, progress: Progress, at_once: bool = False) -> None:
        self._undrawn = progress
        if at_once:
            self._draw_chart()
        agent = progress.snapshot.get("agent"), progress.snapshot.get("path")
        if agent != self._listed:
            self._listed = agent
            self._list_best(progress)

    def _draw_chart(self) -> None:
        if self._undrawn and self.screen.is_current:
            self.query_one(Chart).draw(self._undrawn.curves(), self._undrawn.caption, self._undrawn.limits())
            self._undrawn = None

    def _list_best(self, progress: Progress) -> None:
        if best := progress.best():
            title = "Champion" if "path" in progress.snapshot else "Best so far"
            self.query_one("#best").border_title = f"{title}: {size_of(best)}"
            self.query_one("#formulas", Static).update(Content("\n").join(program_lines(best)))
