"""The Inspect screen."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static, TabbedContent

from memgp.champions import Champion, Simplification, export, load, simplify
from memgp.champions.exchange.formats import SUFFIXES
from memgp.champions.rulebook.steps import Place
from memgp.champions.success import with_success
from memgp.tasks import InputError
from memgp.tasks.environments.base import BrokenEnvironment
from memgp.tasks.options import Option

from ...success_words import figure, named_success, success_text
from ...words import VERDICT_SIGNS
from ..background import in_thread, job
from ..champion_page import NOTHING_OPEN, ChampionPage, write_new
from ..page import key
from ..widgets.dialogs import Ask
from ..widgets.fields import path_option
from .examples import ExamplesView
from .faults import FailuresView, PlaceChosen, PolicyView
from .findings import find
from .machine import MachineView
from .program import NetworkView, ProgramView
from .returns import ReturnsView
from .views import DepthView, EpisodeChosen, ForecastView, View, rewrite

_VERDICT_STYLES = {"proven": "$text-success", "fails": "$text-error", "unknown": "$text-warning"}


class InspectPage(ChampionPage):
    PAGE = "inspect"
    HELP = (
        "Each part as a formula and as a tree. The number beside a node is its impact: the points of score lost "
        "when a constant replaces it (· is none), or in an environment the return lost. "
        "In formulas, / is protected division: x / 0 = 1. In Policy and "
        "Failures, ✗ counts the episodes that first go wrong there, and enter opens the row in the stepper."
    )
    AUTO_FOCUS = ""  # focus in a tab would bring that tab to the front
    BINDINGS: ClassVar[list[BindingType]] = [
        key("f", "first_mistake", "Go to its first mistake in the stepper", "mistake"),
        key("W", "worst", "In an environment, go to the episode with the lowest return", "worst episode"),
        key("s", "simplify(False)", "Simplify, pruning what the task cannot tell apart", "simplify"),
        key("a", "simplify(True)", "Simplify by algebra alone"),
        key("w", "save_simplified", "Save the simplified champion", "save"),
        key("O", "open_simplified", "Save the simplified champion and open it"),
        key("space", "app.go('step')", "Step through an episode", "step"),
        key("c", "counterexample", "Open the counterexample in the stepper"),
        key("t", "options", "Test at another depth, length, noise or seed", "test"),
        key("v", "next_view(1)", "Show the next view", "view"),
        key("V", "next_view(-1)", "Show the previous view"),
        key("e", "edit", "Edit the rules or the trees", "edit"),
        key("n", "rename", "Give the memories names of your own", "name"),
        key("u", "undo", "Undo the last edit or simplification"),
        key("x", "export", "Export as Python, LaTeX, DOT, DEAP text or an automaton", "export"),
    ]
    DEFAULT_CSS = """
    InspectPage #headline { height: auto; max-height: 2; text-wrap: wrap; }
    InspectPage #verdict { height: auto; max-height: 4; padding: 0 1; }
    InspectPage #guarantee { height: auto; max-height: 3; padding: 0 1; color: $text-success; }
    InspectPage TabbedContent, InspectPage ContentSwitcher, InspectPage View { height: 1fr; }
    InspectPage .lead { height: auto; max-height: 5; padding: 0 1; }
    InspectPage Tabs { height: 1; margin-top: 1; }
    InspectPage Underline { display: none; }
    InspectPage Tab.-active { text-style: bold reverse; }
    InspectPage Listing { width: 1fr; height: 1fr; }
    InspectPage ProgramView AtWork { width: 1fr; }
    InspectPage #invitation { height: auto; max-height: 4; padding: 0 1; color: $text-muted; }
    InspectPage #nmse { padding: 0 1; }
    InspectPage View ScrollableContainer { padding: 1 1 0 1; }
    InspectPage #in-short { height: auto; max-height: 50%; }
    InspectPage .unwrapped { width: auto; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.shown: Champion | None = None
        # The champion that the Program view calls the original, and what it was simplified to.
        self.original: Champion | None = None
        self.simplified: Simplification | None = None
        self.saved_as = ""

    def body(self) -> ComposeResult:
        yield Static(NOTHING_OPEN, id="nothing", classes="empty")
        with Vertical(id="something"):
            yield Static(id="headline", classes="headline")
            yield Static(id="verdict")
            with TabbedContent():
                yield from (ProgramView(), ForecastView(), NetworkView(), PolicyView(), DepthView(), FailuresView())
                yield from (ReturnsView(), ExamplesView(), MachineView())
            yield Static(id="guarantee", markup=False)

    def redraw(self) -> None:
        champion = self.session.champion
        if champion is self.shown:
            return
        self.shown = champion
        if not self._is_the_simplified(champion):
            self._start_with(champion)
        self._judge(champion)
        self._fill_view()

    def _is_the_simplified(self, champion: Champion) -> bool:
        result = self.simplified
        return result is not None and (result.champion.agent, result.champion.task) == (champion.agent, champion.task)

    def _start_with(self, champion: Champion) -> None:
        self.original, self.simplified = champion, None
        self.workers.cancel_group(self, "action_simplify")
        self.query_one("#guarantee").display = False
        tabs = self.query_one(TabbedContent)
        fitting = [view for view in self.query(View) if view.applies(champion)]
        for view in fitting:
            tabs.show_tab(str(view.id))
        preferred = (self.query_one(ForecastView), tabs.active_pane)
        self._show_view(next((view for wanted in preferred for view in fitting if view is wanted), fitting[0]))
        # Only now: hiding the tab in front would bring its neighbour there.
        for view in self.query(View):
            if view not in fitting:
                tabs.hide_tab(str(view.id))
        self.query_one(ProgramView).present(champion)

    @job
    async def _judge(self, champion: Champion) -> None:
        try:
            await self._write_standing(champion)
        except BrokenEnvironment as error:
            rewrite(self.query_one("#verdict", Static), Content.styled(f"✗ {error}", "$text-error"))

    async def _write_standing(self, champion: Champion) -> None:
        headline, line = self.query_one("#headline", Static), self.query_one("#verdict", Static)
        name, task = Content.styled(champion.name, "bold"), Content(str(champion.task))
        headline.update(Content(" · ").join([name, task]))
        line.update("Verifying ...")
        score = await self.memgp.success(champion)
        facts = [name, Content.styled(named_success(champion, score), "bold"), task]
        rewrite(headline, Content(" · ").join(facts))
        if seed := self.session.seed:
            other = await in_thread(champion.test, None, seed)
            facts.insert(2, Content(f"{figure(other)} with seed {seed}"))
            rewrite(headline, Content(" · ").join(facts))
        verdict = await self.judge(champion)
        status = (f"{VERDICT_SIGNS[verdict.status]} {verdict.status}", f"bold {_VERDICT_STYLES[verdict.status]}")
        advice = "W for the worst episode" if champion.task.wants == "reward" else "f to see a mistake"
        hint = f" (press {advice})" if verdict.counterexample else ""
        rewrite(line, Content.assemble(status, (hint, "bold"), f"  {verdict.message}"))

    @on(TabbedContent.TabActivated)
    def _on_view_change(self) -> None:
        self._fill_view()

    @job
    async def _fill_view(self) -> None:
        view, champion = self.query_one(TabbedContent).active_pane, self.shown
        if isinstance(view, View) and champion and view.shown is not champion and view.applies(champion):
            view.shown = None
            view.wait()
            await self.memgp.executor()
            await view.fill(champion, await self.memgp.success(champion))
            view.shown = champion

    def action_next_view(self, way: int) -> None:
        tabs = self.query_one(TabbedContent)
        views = [view for view in self.query(View) if view.applies(self.session.champion)]
        if len(views) == 1:
            self.tell("This champion has no other view.")
        at = next((at for at, view in enumerate(views) if view.id == tabs.active), 0)
        self._show_view(views[(at + way) % len(views)])

    def _show_view(self, view: View) -> None:
        tabs = self.query_one(TabbedContent)
        self.set_focus(None)  # or the tab that holds the focus would come back
        tabs.active = str(view.id)
        self.call_after_refresh(self._focus_within, view)

    def _focus_within(self, view: View) -> None:
        if view.id == self.query_one(TabbedContent).active:
            self.set_focus(next((widget for widget in view.query("*") if widget.focusable), None))

    @job
    async def action_simplify(self, exact: bool) -> None:
        view, session, before = self.query_one(ProgramView), self.session, self.session.champion
        self._show_view(view)
        view.invite("Simplifying ...")
        try:
            result = await in_thread(partial(simplify, self.original or before, exact=exact))
        except InputError as error:
            view.invite(str(error))
            return
        if self.session is not session or session.champion is not before:
            return  # it was edited or closed meanwhile, on another screen
        if not self._is_the_simplified(result.champion):
            self.saved_as = ""
        self.simplified = result
        session.show(result.champion)
        view.present_simplified(result)
        self._state_guarantee(result)
        self.redraw()

    def _state_guarantee(self, result: Simplification) -> None:
        if self.saved_as:
            advice = f"Saved as {self.saved_as}."
        elif self._is_unchanged(result):
            advice = "It is as it was."
        else:
            advice = "Press w to save it, or u to go back."
        guarantee = self.query_one("#guarantee", Static)
        guarantee.update(f"{result.nodes_before} → {result.nodes_after}. {result.guarantee} {advice}")
        guarantee.display = True

    def _is_unchanged(self, result: Simplification) -> bool:
        return self.original is not None and result.champion.agent == self.original.agent

    def action_save_simplified(self) -> None:
        if not self.simplified:
            self.tell("Nothing is simplified yet. Press s first.")
        elif self.saved_as:
            self.tell(f"It is saved already, as {self.saved_as}.")
        elif self._is_unchanged(self.simplified):
            self.tell("Simplifying changed nothing, so there is nothing new to save.")
        else:
            self._save(self.simplified)

    def _save(self, result: Simplification) -> None:
        session = self.session
        try:
            record = with_success(session.as_saved(session.champion)).record
            session.champion = replace(session.champion, record=record)
            self.saved_as = session.save(self.memgp.library).stem
        except InputError as error:
            self.notify(str(error), severity="error", markup=False)
            return
        self._state_guarantee(result)
        self.redraw()

    @job
    async def action_open_simplified(self) -> None:
        if not (self.simplified and self.saved_as):
            self.action_save_simplified()
        if self.simplified and self.saved_as:
            self.simplified = None
            await self.memgp.open(load(self.memgp.library.path(self.saved_as)), self.PAGE)
            self.on_screen_resume()
            self.tell(f"Saved as {self.saved_as}.")

    @job
    async def action_export(self) -> None:
        champion = self.session.champion

        def write(format: str, file: str) -> str:
            return write_new(file, SUFFIXES[format], export(champion, format))

        fields: dict[str, Option | str] = {
            "file": path_option(champion.name),
            "format": Option("python", choices=tuple(SUFFIXES)),
        }
        if message := await self.app.push_screen_wait(
            Ask("Export", "The format's ending is added to the name.", fields, write)
        ):
            self.tell(message)

    @job
    async def action_first_mistake(self) -> None:
        """In the first episode with the commonest cause; if the test has none, in the verifier's counterexample."""
        champion = self.session.champion
        if self.session.has_examples:
            await self._go_to_wrong_row()
            return
        if self.session.starts_small and await self._went_to_counterexample():
            return
        score = await self.memgp.success(champion)
        if places := (await find(self.memgp, champion, score)).places:
            self._step_at(champion, places[0])
        else:
            verdict = await self.judge(champion)
            self.tell(f"No failure to show: success is {success_text(champion, score)}, and it is {verdict.status}.")

    async def on_episode_chosen(self, event: EpisodeChosen) -> None:
        self.session.go_to_sequence(event.episode, event.label, event.step)
        await self.memgp.action_go("step")

    @on(PlaceChosen)
    def _on_place_chosen(self, event: PlaceChosen) -> None:
        self._step_at(self.session.champion, event.place)

    @job
    async def _step_at(self, champion: Champion, place: Place) -> None:
        found = (await self.judge(champion)).counterexample if place.episode is None else None
        if not self.is_active or self.session.champion is not champion:
            return
        if found:
            self.session.go_to_sequence(found.episode, "counterexample", place.step)
        elif place.episode is not None:
            self.session.seed = 0
            self.session.go_to_episode(place.episode)
            self.session.go_to_step(place.step)
        await self.memgp.action_go("step")
