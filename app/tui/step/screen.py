"""The Step screen: what each key does."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from memgp.champions import Champion
from memgp.champions.explanation.chosen import rules_of
from memgp.engine.memories.memory import NEVER
from memgp.engine.rules.switching import switched
from memgp.tasks import InputError
from memgp.tasks.environments.base import BrokenEnvironment

from ...success_words import figure, named_success
from ...words import VERDICT_SIGNS, plural
from ..background import awaited_job, in_thread, job
from ..champion_page import NOTHING_OPEN, ChampionPage
from ..widgets.boxes import Down
from . import prompts, status
from .board import Board
from .choice import Choice, next_item, next_memory
from .drawing import BAD, MUTED, Piece
from .keys import HELP, KEYS
from .overview import EpisodeBar
from .panels import StepClicked
from .run import Run
from .source import RuleClicked, SourcePanel
from .status import Comment, TitleLine

_TICK_SECONDS = 0.1
_SPEEDS = (1, 2, 5, 10, 50, 200, 1000)
_LOADING = "The executor is still loading."
_NOTHING_HELD = "The memory holds nothing at this step."


class StepPage(ChampionPage):
    PAGE = "step"
    HELP = HELP
    AUTO_FOCUS = ""
    CSS_PATH = "step.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [*KEYS]

    def __init__(self) -> None:
        super().__init__()
        self.playing, self.drawn = False, False
        self._speed, self._owed = 2, 0.0
        self._scored: Champion | None = None
        self._standing: Piece = ""
        self._not_drawn = _LOADING
        self._place: tuple[Run, int] | None = None

    def body(self) -> ComposeResult:
        yield Static(NOTHING_OPEN, id="nothing", classes="empty")
        with Down(id="something"):
            yield TitleLine()
            yield EpisodeBar()
            yield Board()
            yield Comment()

    def on_mount(self) -> None:
        self._timer = self.set_interval(_TICK_SECONDS, self._tick, pause=True)

    def on_screen_suspend(self) -> None:
        self._set_playing(False)

    def _waits_for_a_trace(self, action: str) -> bool:
        if self.drawn or action == "options":
            return False
        return any(binding.action.partition("(")[0] == action for binding in self.key_bindings())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        has_rules = self.memgp.session is not None and rules_of(self.session.champion.agent) is not None
        if action == "line" and has_rules:  # the same keys go by rule
            return False
        return super().check_action(action, parameters) and not self._waits_for_a_trace(action)

    def on_key(self, event: events.Key) -> None:
        actions = [binding.action for binding in self.key_bindings() if event.key in binding.key.split(",")]
        if actions and self.memgp.session and not self.drawn and self._waits_for_a_trace(actions[0].partition("(")[0]):
            self.tell(self._not_drawn)

    def _wait_for_the_executor(self) -> None:
        self._blank(_LOADING, Content(_LOADING))
        self._redraw_when_ready()

    @awaited_job
    async def _redraw_when_ready(self) -> None:
        await self.memgp.executor()
        self.on_screen_resume()

    def redraw(self) -> None:
        if not self.app.is_running:
            return  # a worker has ended while the app closes
        session = self.session
        try:
            if session.needs_executor and not self.memgp.executor().done():
                self._wait_for_the_executor()
                return
            champion = session.run.champion
        except BrokenEnvironment as error:
            self._give_up(str(error))
            return
        except InputError as error:
            self._give_up(f"{error} Press o to change the options.")
            return
        if not self.drawn or champion is not self._scored:
            self.drawn, self._scored, self._standing = True, champion, ""
            self.call_after_refresh(self._score, session.champion)  # it loads the executor, which would delay this
            self.refresh_bindings()
        place = session.run, session.step
        if place != self._place and not self.playing:
            self.take_back_what_was_told()  # such as "This step is no mistake", which may no longer be so
        self._place = place
        self.query_one(EpisodeBar).show(session)
        self.query_one(Board).show(session)
        position = status.position(session, _SPEEDS[self._speed] if self.playing else None)
        self.query_one(TitleLine).show(status.headlines(session), position)
        self.query_one(Comment).show(status.comment(session, self._standing))

    def _blank(self, reason: str, comment: Content) -> None:
        """With no trace to show. A key that needs one gives the `reason`."""
        self.drawn, self._not_drawn = False, reason
        self.query_one(EpisodeBar).clear()
        self.query_one(Board).clear()
        self.query_one(TitleLine).show([Content.styled(self.session.champion.name, "bold")], Content())
        self.query_one(Comment).show(comment)

    def _give_up(self, message: str) -> None:
        self._blank(message, Content.styled(f"✗ {message}", BAD))
        self.tell(message)

    @job
    async def _score(self, champion: Champion) -> None:
        session = self.session
        saved = session.as_saved(champion)
        text = named_success(saved, await self.memgp.success(saved)).capitalize()
        if session.edited:
            before = await self.memgp.success(session.as_saved(session.before_edits))
            text += f", {figure(before)} before ({'u undo' if session.saved_as else 'u undo, w save'})"
        verdict = (await self.judge(champion)).status
        key = "" if verdict != "fails" else " (W)" if session.has_rewards else " (c)"
        self._standing = f"{text}; {VERDICT_SIGNS[verdict]} {verdict}{key}.", "bold" if session.edited else MUTED
        if self.drawn and session is self.memgp.session:
            self.redraw()

    def action_move(self, steps: int) -> None:
        before = self.session.step, self.session.line
        self.session.go_to_step(self.session.step + steps)
        if (self.session.step, self.session.line) == before:
            self._tell_of_the_end(steps)
        self.redraw()

    def action_line(self, way: int) -> None:
        if not self.session.go_to_line(way):
            self._tell_of_the_end(way)
        self.redraw()

    def action_rule(self, way: int) -> None:
        self.action_line(way)

    def on_rule_clicked(self, event: RuleClicked) -> None:
        self.session.line = event.rule
        self.redraw()

    def _marked_rule(self) -> int | None:
        if self.session.line is None:
            self.tell("No rule is marked. Press ↓ until ▶ stands before the one that you mean.")
        return self.session.line

    def action_break_at_rule(self) -> None:
        if (rule := self._marked_rule()) is not None:
            self.session.rule_breaks ^= {rule}
            self.redraw()

    def action_switch_rule(self) -> None:
        if (rule := self._marked_rule()) is not None and (rules := self.session.run.rules):
            self.session.edit(switched(rules, rule))
            self.redraw()

    def editor(self) -> Screen[Any]:
        from ..editing import RuleEditor

        session = self.session
        row = (
            None
            if session.line is None or not session.run.rules
            else self.query_one(SourcePanel).region_of(session.line)
        )
        if row is None or session.line is None or not session.run.rules:
            return super().editor()
        return RuleEditor(session, session.run.rules, session.line, row)

    @job
    async def action_edit_all(self) -> None:
        if await self.app.push_screen_wait(super().editor()) is False:
            self.tell("Nothing was changed.")

    def _tell_of_the_end(self, way: int) -> None:
        self.tell("This is the last step. Press n for the next episode." if way > 0 else "This is the first step.")

    def action_zoom(self, panel: str) -> None:
        board = self.query_one(Board)
        board.zoomed = None if board.zoomed == panel else panel
        self.redraw()

    def _jump(self, step: int, rule: int | None = None) -> None:
        self.session.jump(step, rule)
        self.redraw()

    def on_step_clicked(self, event: StepClicked) -> None:
        self._jump(event.step)

    def action_blame(self) -> None:
        if not (blame := self.session.run.blame(self.session.step)):
            self.tell("This step is no mistake. Press enter for the step that wrote the item marked ▸.")
        elif blame.step is None:
            self.tell(blame.text)
        else:
            self._jump(blame.step, blame.rule)

    def action_writer(self) -> None:
        if not (choice := self.session.choice):
            self.tell(_NOTHING_HELD)
        elif choice.item.written == NEVER:
            self.tell("No earlier step has changed that value.")
        elif choice.item.written == self.session.step and not self.session.run.rules:
            self.tell("This very step wrote that item.")
        else:
            self._jump(choice.item.written, self.session.run.why(self.session.step).rule_behind(choice.item))

    def action_jump_back(self) -> None:
        if not self.session.jump_back():
            self.tell("There is no jump to go back from. y, enter, g and a click are jumps.")
        self.redraw()

    def action_item(self, way: int) -> None:
        self._choose(next_item, way, "There is no other item to choose.")

    def action_memory(self, way: int) -> None:
        self._choose(next_memory, way, "No other memory holds anything.")

    def _choose(self, following: Callable[[Run, int, Choice, int], Choice], way: int, otherwise: str) -> None:
        session = self.session
        if not (chosen := session.choice):
            self.tell(_NOTHING_HELD)
        elif chosen.is_of(*(choice := following(session.run, session.step, chosen, way))):
            self.tell(otherwise)
        else:
            session.choose(choice)
            self.redraw()

    def _set_playing(self, playing: bool) -> None:
        self.playing = playing
        (self._timer.resume if playing else self._timer.pause)()

    def action_play(self) -> None:
        if len(self.session.trace) == 1:
            self.tell("This episode has only one step.")
            return
        if not self.playing and self.session.step == len(self.session.trace) - 1:
            self.session.go_to_step(0)
        self._set_playing(not self.playing)
        self.redraw()

    def action_speed(self, way: int) -> None:
        speed = max(0, min(self._speed + way, len(_SPEEDS) - 1))
        if speed == self._speed or not self.playing:
            limit = "" if speed != self._speed else ", the fastest" if way > 0 else ", the slowest"
            self.tell(f"Space plays {plural(_SPEEDS[speed], 'step')} a second{limit}.")
        self._speed = speed
        self.redraw()

    def _tick(self) -> None:
        steps, self._owed = divmod(self._owed + _SPEEDS[self._speed] * _TICK_SECONDS, 1)
        if steps and self.playing and self.drawn:
            session, breaks = self.session, self.session.breaks()
            following = bisect_right(breaks, session.step)
            stop = breaks[following] if following < len(breaks) else len(session.trace) - 1
            session.go_to_step(min(session.step + int(steps), stop))
            self._set_playing(session.step < stop)
            if not self.playing:
                session.stop_at_broken_rule()
            self.redraw()

    def _seek(self, steps: list[int], way: int, what: str, key: str, if_none: str) -> None:
        """The key seeks forwards, and its capital backwards."""
        if self.session.seek(steps, way):
            self.redraw()
        elif not steps:
            self.tell(if_none)
        elif steps == [self.session.step]:
            self.tell(f"This is the only {what} in this episode.")
        elif way > 0:
            self.tell(f"No {what} after this step. Press {key.upper()} for the one before.")
        else:
            self.tell(f"No {what} before this step. Press {key} for the next one.")

    def action_mistake(self, way: int) -> None:
        if_none = "This episode has no mistake. Press f to look for one that has."
        self._seek(self.session.trace.mistakes, way, "mistake", "m", if_none)

    def action_run(self, way: int) -> None:
        session, before = self.session, self.session.step
        if_none = (
            "No breakpoint holds in this episode."
            if session.breakpoints or session.rule_breaks
            else "No breakpoint is set."
        )
        self._seek(session.breaks(), way, "breakpoint", "r", f"{if_none} Press b to set some.")
        if session.rule_breaks and session.step != before:
            session.stop_at_broken_rule()
            self.redraw()

    def action_parting(self, way: int) -> None:
        alone = "Press v to choose a champion to compare with."
        if_none = "The two do the same all through this episode." if self.session.rival else alone
        self._seek(self.session.partings(), way, "difference", "d", if_none)

    def action_episode(self, way: int) -> None:
        session, count = self.session, self.session.episode_count()
        if count == 1 and not session.label:
            self.tell("The test has only this episode.")
            return
        session.go_to_episode((session.index + (0 if session.label else way)) % count)
        self.redraw()

    @job
    async def action_go_to(self) -> None:
        await self.app.push_screen_wait(prompts.step_number(self.session))

    @job
    async def action_type(self) -> None:
        await self.app.push_screen_wait(prompts.own_sequence(self.session))

    @job
    async def action_breakpoints(self) -> None:
        await self.app.push_screen_wait(prompts.breakpoints(self.session))

    @awaited_job
    async def action_compare(self) -> None:
        session = self.session
        rivals = prompts.possible_rivals(session, await in_thread(self.memgp.library.entries))
        index = await self.app.push_screen_wait(prompts.which_rival(rivals))
        if index == len(rivals):
            await self.app.push_screen_wait(prompts.rival_file(session))
        elif index is not None:
            session.compare(rivals[index])
            self.redraw()

    def role_to_edit(self) -> str | None:
        session = self.session
        if session.line is not None:
            return session.champion.agent.lines(session.champion.task)[session.line].part
        return session.trace.layout.roles[session.run.why(session.step).deciding_places[0]]

    @job
    async def action_save_as(self) -> None:
        if name := self.session.saved_as:
            self.tell(f"This champion is saved already, as {name}.")
        elif path := await self.app.push_screen_wait(prompts.save_as(self.session, self.memgp.library)):
            self.tell(f"Saved as {path.stem}.")
            self._score(self.session.champion)

    @job
    async def action_export(self) -> None:
        if message := await self.app.push_screen_wait(prompts.export(self.session.trace, self.session.champion.name)):
            self.tell(message)
