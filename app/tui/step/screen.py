"""The Step screen."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from memgp.champions import Champion
from memgp.champions.verifier.cause import cause_at
from memgp.engine.runtime.agent import number
from memgp.engine.search.method import method_of
from memgp.tasks import InputError
from memgp.tasks.teacher import ACTIONS

from ...words import VERDICT_SIGNS, percent, plural
from ..background import in_thread, job
from ..champion_page import NOTHING_OPEN, ChampionPage
from ..page import key
from ..widgets.listing import Listing
from . import prompts
from .drawing import BAD, GOOD, LEGEND, MUTED, Piece
from .panels import Bids, Memory, Panel, State
from .pictures import Picture
from .timeline import Timeline

_TICK_SECONDS = 0.1
_SPEEDS = (1, 2, 5, 10, 50, 200, 1000)


class StepPage(ChampionPage):
    PAGE = "step"
    HELP = (
        f"One episode, a step at a time. In the sequence: {LEGEND}, and ✗ is a mistake. The highest bid wins, a tie "
        "goes to the earliest, and a NaN beats every number. Click a step to go to it."
    )
    AUTO_FOCUS = ""
    CSS_PATH = "step.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right", "move(1)", "Go one step forward", "step"),
        key("left", "move(-1)", "Go one step back"),
        key("space", "play", "Play, or pause", "play"),
        key("m", "mistake(1)", "Go to the next mistake", "mistake"),
        key("M", "mistake(-1)", "Go to the previous mistake"),
        key("f", "failing", "Go to the next failing episode", "failing"),
        key("c", "counterexample", "Go to the verifier's counterexample", "counterexample"),
        key("o", "options", "Change the depth, length, noise or seed", "options"),
        key("t", "type", "Type a sequence of your own"),
        key("n", "episode(1)", "Go to the next episode"),
        key("N", "episode(-1)", "Go to the previous episode"),
        key("g", "go_to", "Go to a step by its number"),
        key("pagedown", "move(10)", "Go ten steps forward"),
        key("pageup", "move(-10)", "Go ten steps back"),
        key("home", "move(-1000000)", "Go to the first step"),
        key("end", "move(1000000)", "Go to the last step"),
        key("plus,equals_sign", "speed(1)", "Play faster"),
        key("minus", "speed(-1)", "Play slower"),
        key("down", "line(1)", "Go to the next node, or run one instruction"),
        key("up", "line(-1)", "Go to the previous node or instruction"),
        key("z", "zoom", "Give the nodes the whole screen, or not"),
        key("b", "breakpoints", "Set breakpoints"),
        key("r", "run(1)", "Run forward to a breakpoint"),
        key("R", "run(-1)", "Run back to a breakpoint"),
        key("v", "compare", "Compare with another champion"),
        key("d", "parting(1)", "Go to where the two champions next part"),
        key("D", "parting(-1)", "Go to where they last parted"),
        key("e", "edit", "Edit the trees"),
        key("u", "undo", "Undo the last edit"),
        key("w", "save_as", "Save the champion under a new name"),
        key("x", "export", "Export the trace as CSV or JSON"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.playing, self.drawn = False, False
        self._speed, self._owed = 2, 0.0
        self._listed: Champion | None = None
        self._standing: Piece = ""

    def body(self) -> ComposeResult:
        yield Static(NOTHING_OPEN, id="nothing", classes="empty")
        with Vertical(id="something"):
            with Horizontal(id="top"):
                yield Static("Loading the executor ...", id="headline", classes="headline")
                yield Static(id="position", classes="headline")
            with Horizontal():
                with Vertical(id="panels"):
                    yield Timeline("Sequence")
                    with Horizontal(id="agents"):
                        yield Container(Bids("Bids"), Memory("List memory"), id="champion")
                        yield Container(Bids("Bids", 1), Memory("List memory", 1), id="rival")
                    yield State("Program state")
                    yield Picture("")
                yield Listing("nodes")
            yield Static(id="comment")

    def on_mount(self) -> None:
        self.query_one(Listing).can_focus = False
        self._timer = self.set_interval(_TICK_SECONDS, self._tick, pause=True)

    def on_screen_suspend(self) -> None:
        self._set_playing(False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        ours = any(binding.action.partition("(")[0] == action for binding in self.key_bindings())
        return super().check_action(action, parameters) and (self.drawn or not ours or action == "options")

    @job
    async def _redraw_when_ready(self) -> None:
        await self.memgp.executor()
        self.on_screen_resume()

    def redraw(self) -> None:
        if not self.memgp.executor().done():
            self._redraw_when_ready()
            return
        session = self.session
        try:
            trace = session.trace
        except InputError as error:
            self._give_up(f"✗ {error} Press o to change the options.")
            return
        champion, step, listing, self.drawn = session.champion, session.step, self.query_one(Listing), True
        if champion is not self._listed:
            self._listed, self._standing = champion, ""
            listing.show(champion)
            listing.border_title = method_of(champion.agent).listing_title
            self._score(champion)
        self.set_class(session.rival is not None, "comparing").set_class(not champion.task.uses_list, "no-list")
        for panel in self.query(Panel):
            panel.show(session)
        self.query_one(Timeline).border_title = f"Sequence  {LEGEND}" if champion.task.uses_list else "Sequence"
        winner = ACTIONS[trace.actions[step]] if champion.task.uses_list else ""
        listing.annotate([number(value) for value in trace.line_values(step)], session.line, winner)
        self._write_lines()

    def _give_up(self, message: str) -> None:
        self.drawn = False
        for panel in self.query(Panel):
            panel.session = None
            panel.refresh()
        self.query_one("#comment", Static).update(Content.styled(message, BAD))

    def _write_lines(self) -> None:
        session, trace, step = self.session, self.session.trace, self.session.step
        task, made = trace.task, int(trace.wrong[: step + 1].sum())
        size = f", {task.size_option} {trace.episode.size:,}" if task.size_option else ""
        where = session.label or f"episode {session.index + 1}"
        self.query_one("#headline", Static).update(
            Content.assemble((session.champion.name, "bold"), f" · {task.name}{size} · {where}")
        )
        so_far = (f"✗ {plural(made, 'mistake')}", BAD) if made else ("✓ so far", GOOD)
        playing = f"▶ {_SPEEDS[self._speed]}/s  " * self.playing
        self.query_one("#position", Static).update(
            Content.assemble(playing, (f"step {step + 1:,}/{len(trace):,}  ", "bold"), so_far)
        )
        facts = [
            f"This episode has {plural(len(trace.mistakes), 'mistake') + ' (m)' if trace.mistakes else 'no mistake'}."
        ]
        if session.rival:
            facts.append(f"The two part on {plural(len(session.partings()), 'step')} (d).")
        if session.breakpoints:
            facts.append(f"Break on {', '.join(map(str, session.breakpoints))} (r).")
        comment = (f"✗ {cause_at(trace, step).text}.", BAD) if trace.wrong[step] else (" ".join(facts), MUTED)
        self.query_one("#comment", Static).update(Content.assemble(comment, " ", self._standing))

    @job
    async def _score(self, champion: Champion) -> None:
        session = self.session
        text = f"Success {percent((await in_thread(champion.test, None, session.seed)).success)}"
        if session.edited:
            text += (
                f", {percent((await in_thread(session.before_edits.test, None, session.seed)).success)} before "
                "the edits (u undo, w save)"
            )
        status = (await self.judge(champion)).status
        self._standing = (
            f"{text}; verdict {VERDICT_SIGNS[status]} {status}{' (c)' * (status == 'fails')}.",
            "bold" if session.edited else MUTED,
        )
        if self.drawn and session is self.memgp.session:
            self.redraw()

    def action_move(self, steps: int) -> None:
        self.session.go_to_step(self.session.step + steps)
        self.redraw()

    def on_timeline_clicked(self, event: Timeline.Clicked) -> None:
        self.action_move(event.step - self.session.step)

    def action_line(self, way: int) -> None:
        self.session.go_to_line(way)
        self.redraw()

    def action_zoom(self) -> None:
        self.toggle_class("zoomed")

    def _set_playing(self, playing: bool) -> None:
        self.playing = playing
        (self._timer.resume if playing else self._timer.pause)()

    def action_play(self) -> None:
        if not self.playing and self.session.step == len(self.session.trace) - 1:
            self.session.go_to_step(0)
        self._set_playing(not self.playing)
        self.redraw()

    def action_speed(self, way: int) -> None:
        self._speed = max(0, min(self._speed + way, len(_SPEEDS) - 1))
        self.redraw()

    def _tick(self) -> None:
        steps, self._owed = divmod(self._owed + _SPEEDS[self._speed] * _TICK_SECONDS, 1)
        if steps and self.playing and self.drawn:
            session = self.session
            stop = next((at for at in session.breaks() if at > session.step), len(session.trace) - 1)
            session.go_to_step(min(session.step + int(steps), stop))
            self._set_playing(session.step < stop)
            self.redraw()

    def _seek(self, steps: list[int], way: int, what: str, advice: str = "") -> None:
        if self.session.seek(steps, way):
            self.redraw()
        else:
            self.tell(f"No {what} {'after' if way > 0 else 'before'} this step. {advice}")

    def action_mistake(self, way: int) -> None:
        self._seek(self.session.trace.mistakes, way, "mistake", "Press f for a failing episode.")

    def action_run(self, way: int) -> None:
        self._seek(self.session.breaks(), way, "breakpoint", "Press b to set them.")

    def action_parting(self, way: int) -> None:
        self._seek(self.session.partings(), way, "difference", "Press v to choose a champion to compare with.")

    def action_episode(self, way: int) -> None:
        session = self.session
        session.go_to_episode((session.index + (0 if session.label else way)) % session.episode_count())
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

    @job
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
        return ACTIONS[int(session.trace.actions[session.step])]

    @job
    async def action_save_as(self) -> None:
        if path := await self.app.push_screen_wait(prompts.save_as(self.session, self.memgp.library)):
            self.tell(f"Saved as {path.stem}.")

    @job
    async def action_export(self) -> None:
        if message := await self.app.push_screen_wait(prompts.export(self.session.trace, self.session.champion.name)):
            self.tell(message)
