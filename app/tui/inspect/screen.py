"""The Inspect screen."""

from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList, Static, TabbedContent

from memgp.champions import Champion, Simplification, export, simplify
from memgp.champions.exchange.formats import SUFFIXES
from memgp.tasks.options import Option

from ...words import VERDICT_SIGNS, percent, plural
from ..background import in_thread, job
from ..champion_page import NOTHING_OPEN, ChampionPage, write_new
from ..page import key
from ..widgets.dialogs import Ask
from .views import DepthView, FailuresView, ForecastView, NetworkView, PolicyView, ProgramView, View

_VERDICT_STYLES = {"proven": "$text-success", "fails": "$text-error", "unknown": "$text-warning"}


class InspectPage(ChampionPage):
    PAGE = "inspect"
    HELP = (
        "Each part as a formula and as a tree. The number beside a node is its impact: the points of score lost "
        "when a constant replaces it (· is none). In formulas, / is protected division: x / 0 = 1."
    )
    AUTO_FOCUS = ""  # focus in a tab would bring that tab to the front
    BINDINGS: ClassVar[list[BindingType]] = [
        key("s", "simplify(False)", "Simplify, pruning what the task cannot tell apart", "simplify"),
        key("a", "simplify(True)", "Simplify by algebra alone"),
        key("w", "save_simplified", "Save the simplified champion", "save"),
        key("O", "open_simplified", "Save the simplified champion and open it"),
        key("space", "app.go('step')", "Step through an episode", "step"),
        key("c", "counterexample", "Open the counterexample in the stepper"),
        key("t", "options", "Test at another depth, length, noise or seed", "test"),
        key("v", "next_view(1)", "Show the next view", "view"),
        key("V", "next_view(-1)", "Show the previous view"),
        key("e", "edit", "Edit the trees", "edit"),
        key("u", "undo", "Undo the last edit"),
        key("x", "export", "Export as Python, LaTeX, DOT or DEAP text", "export"),
    ]
    DEFAULT_CSS = """
    InspectPage #verdict { height: auto; max-height: 4; padding: 0 1; }
    InspectPage #guarantee { height: auto; max-height: 3; padding: 0 1; color: $text-success; }
    InspectPage TabbedContent, InspectPage ContentSwitcher, InspectPage View { height: 1fr; }
    InspectPage Tabs { height: 1; margin-top: 1; }
    InspectPage Underline { display: none; }
    InspectPage Tab.-active { text-style: bold reverse; }
    InspectPage Listing, InspectPage #invitation { width: 1fr; height: 1fr; }
    InspectPage View ScrollableContainer, InspectPage FailuresView { padding: 1 1 0 1; }
    InspectPage FailuresView OptionList { height: 1fr; max-height: 100%; background: transparent; }
    InspectPage .unwrapped { width: auto; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.shown: Champion | None = None
        self.simplified: Simplification | None = None

    def body(self) -> ComposeResult:
        yield Static(NOTHING_OPEN, id="nothing", classes="empty")
        with Vertical(id="something"):
            yield Static(id="headline", classes="headline")
            yield Static(id="verdict")
            with TabbedContent():
                yield from (ProgramView(), ForecastView(), NetworkView(), PolicyView(), DepthView(), FailuresView())
            yield Static(id="guarantee", markup=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("save_simplified", "open_simplified"):
            return self.simplified is not None
        return super().check_action(action, parameters)

    def redraw(self) -> None:
        champion = self.session.champion
        if champion is self.shown:
            return
        self.shown, self.simplified = champion, None
        self.workers.cancel_group(self, "action_simplify")
        self.query_one("#guarantee").display = False
        tabs = self.query_one(TabbedContent)
        for view in self.query(View):
            (tabs.show_tab if view.applies(champion) else tabs.hide_tab)(str(view.id))
        forecast, current = self.query_one(ForecastView), tabs.active_pane
        if forecast.applies(champion):
            self._show_view(forecast)
        elif isinstance(current, View) and current.applies(champion):
            self._show_view(current)
        else:
            self._show_view(self.query_one(ProgramView))
        self.query_one(ProgramView).present(champion)
        self._judge(champion)
        self._fill_view()

    @job
    async def _judge(self, champion: Champion) -> None:
        headline, line = self.query_one("#headline", Static), self.query_one("#verdict", Static)
        title = Content.assemble((champion.name, "bold"), f" · {champion.task}")
        headline.update(title)
        line.update("Verifying ...")
        await self.memgp.executor()
        success, count = await in_thread(champion.test, None, self.session.seed)
        scope = plural(count, "episode") if champion.task.size_option or count > 1 else "test values"
        headline.update(title + Content.assemble(" · ", (percent(success), "bold"), f" of {scope}"))
        verdict = await self.judge(champion)
        status = (f"{VERDICT_SIGNS[verdict.status]} {verdict.status}", f"bold {_VERDICT_STYLES[verdict.status]}")
        line.update(
            Content.assemble(
                status, (" (press c to see it)" * bool(verdict.counterexample), "bold"), f"  {verdict.message}"
            )
        )

    @on(TabbedContent.TabActivated)
    def _on_view_change(self) -> None:
        self._fill_view()

    @job
    async def _fill_view(self) -> None:
        await self.memgp.executor()
        view, champion = self.query_one(TabbedContent).active_pane, self.shown
        if isinstance(view, View) and champion and view.shown is not champion and view.applies(champion):
            await view.fill(champion)
            view.shown = champion

    def action_next_view(self, way: int) -> None:
        tabs = self.query_one(TabbedContent)
        views = [view for view in self.query(View) if view.applies(self.session.champion)]
        at = next((at for at, view in enumerate(views) if view.id == tabs.active), 0)
        self._show_view(views[(at + way) % len(views)])

    def _show_view(self, view: View) -> None:
        tabs = self.query_one(TabbedContent)
        self.set_focus(None)  # or the tab that holds the focus would come back
        tabs.active = str(view.id)
        self.call_after_refresh(
            lambda: self.set_focus(next((w for w in view.query("*") if w.focusable and view.id == tabs.active), None))
        )

    @job
    async def action_simplify(self, exact: bool) -> None:
        view = self.query_one(ProgramView)
        self._show_view(view)
        view.invite("Simplifying ...")
        self.simplified = result = await in_thread(partial(simplify, self.session.champion, exact=exact))
        view.present_simplified(result)
        guarantee = self.query_one("#guarantee", Static)
        guarantee.update(f"{result.nodes_before} → {result.nodes_after}. {result.guarantee} Press w to save it.")
        guarantee.display = True
        self.refresh_bindings()

    @job
    async def action_save_simplified(self) -> None:
        if self.simplified:
            self.tell(f"Saved as {self.memgp.library.add(self.simplified.champion).stem}.")

    @job
    async def action_open_simplified(self) -> None:
        if self.simplified:
            await self.open_saved(self.simplified.champion)

    @job
    async def action_export(self) -> None:
        champion = self.session.champion

        def write(format: str, file: str) -> str:
            return write_new(file, SUFFIXES[format], export(champion, format))

        fields: dict[str, Option | str] = {"file": champion.name, "format": Option("python", choices=tuple(SUFFIXES))}
        if message := await self.app.push_screen_wait(
            Ask("Export", "The format's ending is added to the name.", fields, write)
        ):
            self.tell(message)

    @on(OptionList.OptionSelected)
    async def _step_through_group(self, event: OptionList.OptionSelected) -> None:
        self.session.seed = 0
        self.session.go_to_episode(self.query_one(FailuresView).groups[event.option_index].episodes[0], at_mistake=True)
        await self.memgp.action_go("step")
