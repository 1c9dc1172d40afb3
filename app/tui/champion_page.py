"""What Inspect and Step share: both work on the open champion, its options and its edits."""

from pathlib import Path
from typing import Any

from textual import events
from textual.screen import Screen

from memgp.champions import Champion, Verdict
from memgp.champions.explanation.chosen import rules_of
from memgp.champions.returns import show_return, worst_episode, worst_step
from memgp.engine.rules.listing import is_output
from memgp.tasks import InputError
from memgp.tasks.files import write_text
from memgp.tasks.task import SEED

from ..options import comes_from_file
from ..words import plural
from .background import awaited_job, in_thread, job
from .page import Page
from .step.opening import SHORT
from .step.session import Session
from .widgets.dialogs import Ask

NOTHING_OPEN = "No champion is open.\n\nPress 2 to choose one, or 1 to train one."
_ABOUT_MISTAKES = ("failing", "first_mistake", "mistake", "blame", "counterexample")
_ABOUT_RULES = ("rule", "edit_all", "switch_rule", "break_at_rule", "rename")


def write_new(file: str, suffix: str, text: str) -> str:
    """Write a file that is not there yet, and say so."""
    if not file.strip():
        raise InputError("give the file a name.")
    path = Path(file.strip().removesuffix(suffix) + suffix)
    try:
        write_text(path, text, replace=False)
    except FileExistsError:
        raise InputError(f"{path} is there already. Choose another name.") from None
    return f"Saved {path}."


class ChampionPage(Page):
    """A subclass has a `#nothing` to show until a champion is open, and a `#something` for then."""

    @property
    def session(self) -> Session:
        assert self.memgp.session, "check_action lets no key through without a champion"
        return self.memgp.session

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not any(binding.action.partition("(")[0] == action for binding in self.key_bindings()):
            return True
        session = self.memgp.session
        return session is not None and self._why_not(action) is None

    def _why_not(self, action: str) -> str | None:
        if action == "undo" and not self.session.edited:
            return "There is no edit to undo."
        if action in _ABOUT_RULES and not rules_of(self.session.champion.agent):
            return "That is for a program of rules."
        if action == "counterexample" and self.session.has_examples:
            return "Examples allow no proof and no counterexample. Press f for a wrong row."
        if not self.session.has_rewards:
            return "Only an environment has returns. Press f for a mistake." if action == "worst" else None
        if action in _ABOUT_MISTAKES:
            return "An environment gives rewards, and calls no step a mistake. Press W for the worst episode."
        return "An environment takes no typed sequence. Press n for another episode." if action == "type" else None

    def on_key(self, event: events.Key) -> None:
        """A key that `check_action` holds back says why."""
        actions = [binding.action for binding in self.key_bindings() if event.key in binding.key.split(",")]
        if any(self.check_action(action.partition("(")[0], ()) for action in actions):
            return
        if actions and not self.memgp.session:
            self.tell("Open a champion first: press 2 to choose one.")
        elif actions and (reason := self._why_not(actions[0].partition("(")[0])):
            self.tell(reason)

    def on_screen_resume(self) -> None:
        is_open = self.memgp.session is not None
        self.query_one("#nothing").display, self.query_one("#something").display = not is_open, is_open
        if is_open:
            self.redraw()
        self.refresh_bindings()

    def redraw(self) -> None:
        raise NotImplementedError

    async def judge(self, champion: Champion) -> Verdict:
        await self.memgp.executor()
        return await self.memgp.verdict(champion)

    @awaited_job
    async def action_counterexample(self) -> None:
        if not await self._went_to_counterexample():
            self.tell(f"No counterexample: the verdict is {(await self.judge(self.session.champion)).status}.")

    @awaited_job
    async def action_failing(self) -> None:
        """To this episode's first mistake; from there, to the next failing episode, or else the counterexample.

        From the short episode that stands in for long ones, it goes to the shortest failure that is known.
        """
        session, champion = self.session, self.session.champion
        if session.has_examples:
            await self._go_to_wrong_row()
            return
        if session.needs_executor:
            await self.memgp.executor()
        mistakes = session.trace.mistakes
        is_elsewhere = session.label == SHORT or (not mistakes and session.label != "counterexample")
        if session.starts_small and is_elsewhere and await self._went_to_counterexample():
            return
        if mistakes and (session.step != mistakes[0] or self.PAGE != "step"):
            session.go_to_step(mistakes[0])
            await self._go_to_stepper()
            return
        await self.memgp.executor()
        index = await in_thread(session.next_failing)
        if not self._still_shows(champion):
            return
        tested = plural(session.episode_count(), "test episode")
        if mistakes and index is None and session.label:
            self.tell(f"This is the first mistake of this sequence. The {tested} have none.")
        elif mistakes and (index is None or (index == session.index and not session.label)):
            self.tell(f"This is the first mistake here, and no other of the {tested} fails.")
        elif index is not None:
            session.go_to_episode(index, at_mistake=True)
            await self._go_to_stepper()
        elif (verdict := await self.judge(champion)).counterexample:
            self.action_counterexample()
        else:
            self.tell(f"None of the {tested} fails, and the verdict is {verdict.status}.")

    async def _went_to_counterexample(self) -> bool:
        champion = self.session.champion
        found = (await self.judge(champion)).counterexample
        if found and self._still_shows(champion):
            self.session.go_to_sequence(found.episode, "counterexample", found.step)
            await self._go_to_stepper()
        return found is not None

    async def _go_to_wrong_row(self) -> None:
        session = self.session
        await self.memgp.executor()
        if not (count := len(await in_thread(lambda: session.wrong_rows))):
            self.tell("It gets every row right.")
            return
        place = session.go_to_wrong_row(1) if self.PAGE == "step" else session.go_to_wrong_row(0, start=0)
        await self._go_to_stepper()
        self.tell(f"Wrong row {place + 1:,} of {count:,}. Those that are held out come first.")

    @awaited_job
    async def action_worst(self) -> None:
        session, champion = self.session, self.session.champion
        self.tell("Playing the test's episodes ...", seconds=120)
        index, episode = await in_thread(worst_episode, champion, session.seed)
        await self.memgp.executor()
        if self._still_shows(champion):
            session.go_to_episode(index)
            session.go_to_step(worst_step(episode))
            await self._go_to_stepper()
            self.tell(f"No episode of the test earns less than this one: {show_return(episode.total)}.")

    def _still_shows(self, champion: Champion) -> bool:
        return self.is_active and self.session.champion is champion

    async def _go_to_stepper(self) -> None:
        await self.memgp.action_go("step")
        self.redraw()

    @job
    async def action_options(self) -> None:
        session, task = self.session, self.session.champion.task
        rules = {} if comes_from_file(type(task)) else task.rules()
        # The size first, since it is what people change most.
        fields = {name: rules[name] for name in sorted(rules, key=lambda name: name != task.size_option)} | {
            "seed": SEED
        }

        def apply(seed: int, **options: Any) -> None:
            session.change(session.champion.with_options(**options), seed)

        prose = "The champion stays as it is; only its episodes change."
        await self.app.push_screen_wait(
            Ask("Task options", prose, fields, apply, task.options | {"seed": session.seed})
        )

    def role_to_edit(self) -> str | None:
        return None

    def editor(self) -> Screen[Any]:
        from .editing import RulesEditor, trees_editor  # its text area is slow to load

        rules = rules_of(self.session.champion.agent)
        return RulesEditor(self.session, rules) if rules else trees_editor(self.session, self.role_to_edit())

    @job
    async def action_edit(self) -> None:
        if await self.app.push_screen_wait(self.editor()) is False:
            self.tell("Nothing was changed.")

    @job
    async def action_rename(self) -> None:
        session = self.session
        champion = session.champion
        names = [name for name in champion.formulas() if not is_output(name)]
        if not names:
            self.tell("This program has no memory but its output.")
            return

        def rename(**typed: str) -> bool:
            new_names = {old: new.strip() for old, new in typed.items()}
            return session.edit(champion.agent.renamed_memories(new_names, champion.task))

        await self.app.push_screen_wait(Ask("Name the memories", "", dict(zip(names, names, strict=True)), rename))

    def action_undo(self) -> None:
        self.session.undo()
        self.on_screen_resume()
