"""The Inspect screen's tabs. Each works out its own content when it is first looked at."""

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal, ScrollableContainer
from textual.content import Content
from textual.widgets import OptionList, Static, TabPane

from memgp.champions import Champion, Simplification
from memgp.champions.diagnosis import FailureGroup, failure_groups, impacts, success_by_size
from memgp.champions.rules import rules as rules_of
from memgp.engine.objectives.forecast import assess
from memgp.engine.runtime.execution import affordable
from memgp.tasks.series.forecast import Forecast

from ...words import columns, nmse_rows, plural, size_of
from ..background import in_thread
from ..widgets.chart import Chart, Series
from ..widgets.listing import Listing


class View(TabPane):
    TITLE = ""

    def __init__(self) -> None:
        super().__init__(self.TITLE, id=self.TITLE.lower())
        self.shown: Champion | None = None

    def applies(self, champion: Champion) -> bool:
        return champion.task.wants != "forecast"

    async def fill(self, champion: Champion) -> None:
        raise NotImplementedError


class ProgramView(View):
    TITLE = "Program"

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield Listing("original")
            yield Listing("simplified")
            yield Static(id="invitation", classes="panel empty", markup=False)

    def applies(self, champion: Champion) -> bool:
        return True

    def present(self, champion: Champion) -> None:
        listing = self.query_one("#original", Listing)
        listing.show(champion, champion.formulas())
        listing.border_title = f"Original: {size_of(champion)}"
        self.invite("Press s to simplify it,\nor a for algebra alone.")

    def invite(self, text: str) -> None:
        self.query_one("#invitation", Static).update(text)
        self.query_one("#invitation").display, self.query_one("#simplified").display = True, False

    def present_simplified(self, result: Simplification) -> None:
        listing = self.query_one("#simplified", Listing)
        self.query_one("#invitation").display, listing.display = False, True
        listing.show(result.champion, result.formulas)
        listing.border_title = f"Simplified: {size_of(result.champion)}"

    async def fill(self, champion: Champion) -> None:
        lost = await in_thread(impacts, champion)
        listing = self.query_one("#original", Listing)
        listing.annotate([f"{-points:+.0f}" if abs(points) >= 0.5 else "~0" if points else "·" for points in lost])
        listing.border_title = f"Original: {size_of(champion)} · impact"


class _TextView(View):
    def compose(self) -> ComposeResult:
        yield ScrollableContainer(Static("Working ...", markup=False, classes="unwrapped"))


class NetworkView(_TextView):
    TITLE = "Network"

    def applies(self, champion: Champion) -> bool:
        return champion.agent.diagram(champion.task) is not None

    async def fill(self, champion: Champion) -> None:
        self.query_one(Static).update(champion.agent.diagram(champion.task) or "")


class PolicyView(_TextView):
    TITLE = "Policy"

    async def fill(self, champion: Champion) -> None:
        rules = await in_thread(rules_of, champion)
        first = [at == 0 or rule.state != rules[at - 1].state for at, rule in enumerate(rules)]
        rows = [(rule.state * new, rule.when, f"→ {rule.then}") for rule, new in zip(rules, first, strict=True)]
        self.query_one(Static).update("\n".join(["What it does, read off 100 episodes:", "", *columns(rows)]))


class DepthView(View):
    TITLE = "Depth"

    def compose(self) -> ComposeResult:
        yield Chart()
        yield Static(id="sizes", markup=False)

    def applies(self, champion: Champion) -> bool:
        return bool(champion.task.size_option)

    async def fill(self, champion: Champion) -> None:
        unit, results = champion.task.size_option, await in_thread(success_by_size, champion)
        if results:
            series = Series("S", "success", np.log10(list(results)), list(results.values()))
            self.query_one(Chart).draw([series], f"% by {unit}", powers_of_ten=True)
        rows = [(unit, *results), ("success", *(f"{value:.0f}" for value in results.values()))]
        self.query_one("#sizes", Static).update("\n".join(columns(rows, " ")))


class FailuresView(View):
    TITLE = "Failures"
    groups: list[FailureGroup]

    def compose(self) -> ComposeResult:
        yield Static("Working ...", markup=False)
        yield OptionList(compact=True)

    async def fill(self, champion: Champion) -> None:
        count, options = affordable(champion.task, 200, 500_000), self.query_one(OptionList)
        options.clear_options()
        self.groups = groups = await in_thread(failure_groups, champion, count, 0)
        failed = sum(len(group.episodes) for group in groups)
        advice = "Choose a group to step through its first episode." if failed else "Press t to try a greater depth."
        self.query_one(Static).update(f"{failed} of {plural(count, 'fresh episode')} fail. {advice}\n")
        options.add_options(
            Content.assemble((f"{len(g.episodes):>4} × {g.cause}", "bold"), f"\n       {g.example}") for g in groups
        )
        options.highlighted = 0 if groups else None


class ForecastView(View):
    TITLE = "Forecast"

    def compose(self) -> ComposeResult:
        yield Chart()
        yield Static(id="nmse", markup=False)

    def applies(self, champion: Champion) -> bool:
        return isinstance(champion.task, Forecast)

    async def fill(self, champion: Champion) -> None:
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
        self.query_one("#nmse", Static).update("\n".join(columns(nmse_rows(assessment), " ")))
