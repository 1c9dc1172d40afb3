"""A run's curves, its best agent and its front, as they change."""

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static

from memgp.champions import Champion

from ...front_words import front_table
from ...words import columns, size_of
from ..widgets.chart import Chart
from ..widgets.program import program_lines
from .progress import Progress

# Drawing the chart takes a tenth of a second, which the search and the keys would miss.
_CHART_SECONDS = 1.0


class FrontList(OptionList):
    """The best program of each size. Its first line is the heading."""

    DEFAULT_CSS = "FrontList { text-wrap: nowrap; text-overflow: ellipsis; background: transparent; }"

    def __init__(self) -> None:
        super().__init__(id="front", classes="panel")
        self.border_title, self.border_subtitle = "The best of each size", "f, then enter opens one"
        self.champions: list[Champion] = []

    def show(self, best: Champion) -> None:
        """The cursor stays at its size, and else follows the largest."""
        front, at = best.front, self.highlighted
        size = self.champions[at - 1].nodes if at and self.has_focus else None
        self.champions = [row.champion for row in front]
        if front:
            self.set_options(map(Content, columns(front_table(front))))
            self.disable_option_at_index(0)
            self.highlighted = max(1, sum(size is None or row.nodes <= size for row in front))


class RunView(Vertical):
    DEFAULT_CSS = """
    RunView { height: 1fr; }
    RunView #best { height: 1fr; }
    RunView Chart { min-height: 8; }
    RunView FrontList { display: none; height: 1fr; max-height: 100%; }
    RunView.front-first #best { display: none; }
    RunView.front-first FrontList { display: block; }
    .-short RunView.front-first Chart { display: none; }
    .-short RunView.has-front Chart { min-height: 7; }
    .-tall RunView #best { display: block; height: auto; min-height: 12; max-height: 55%; }
    .-tall RunView.has-front #best { height: 1fr; min-height: 5; }
    .-tall RunView.has-front FrontList { display: block; }
    """
    SCOPED_CSS = False

    def __init__(self) -> None:
        super().__init__()
        self._undrawn: Progress | None = None
        self._listed: object = None

    def compose(self) -> ComposeResult:
        yield Chart()
        yield VerticalScroll(Static(id="formulas"), id="best", classes="panel")
        yield FrontList()

    def on_mount(self) -> None:
        self.set_interval(_CHART_SECONDS, self._draw_chart)

    def show(self, progress: Progress, at_once: bool = False) -> None:
        self._undrawn = progress
        if at_once:
            self._draw_chart()
        agent = [progress.snapshot.get(key) for key in ("agent", "front", "path")]
        if agent != self._listed:
            self._listed = agent
            self._list_best(progress)

    def _draw_chart(self) -> None:
        if self._undrawn and self.screen.is_current:
            run = self._undrawn
            self.query_one(Chart).draw(run.curves(), run.caption, run.limits(), restarts=run.restarts)
            self._undrawn = None

    def _list_best(self, progress: Progress) -> None:
        if best := progress.best():
            title = "Champion" if "path" in progress.snapshot else "Best so far"
            self.query_one("#best").border_title = f"{title}: {size_of(best)}"
            self.query_one("#formulas", Static).update(Content("\n").join(program_lines(best)))
            front = self.query_one(FrontList)
            front.show(best)
            self.set_class(bool(front.champions), "has-front")
            if not front.champions:
                self.remove_class("front-first")

    def turn_to_front(self, wanted: bool) -> None:
        """A short screen has room for the best agent or for the front."""
        self.set_class(wanted, "front-first")
        if wanted:
            self.screen.set_focus(self.query_one(FrontList))
