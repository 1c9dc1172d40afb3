"""The open champion and the place in its episode. No widget is known here."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from memgp.champions import Champion, Library, verify
from memgp.champions.champion import derived, with_verdict
from memgp.champions.predicting import WrongRows
from memgp.champions.returns import tested_episode
from memgp.champions.success import with_stored_success
from memgp.engine import Trace
from memgp.engine.objectives.reward import USUAL_TEST_EPISODES
from memgp.engine.runtime.agent import Agent
from memgp.engine.runtime.execution import TEST_EPISODES, affordable, failures
from memgp.engine.runtime.plain_trace import is_short
from memgp.tasks import Episode, InputError

from .breakpoints import Breakpoint
from .choice import Choice, usual_choice
from .opening import SHORT, short_episode
from .run import Run

_MOST_COMPARED = 30


class Session:
    def __init__(
        self,
        champion: Champion,
        seed: int = 0,
        episode: Episode | None = None,
        viewed_as: Champion | None = None,
        step: int = 0,
    ) -> None:
        if reason := champion.task.why_no_episodes:
            raise InputError(reason)
        self.champion, self.seed = viewed_as or champion, seed
        # The task that is saved with the champion, whatever options it is viewed with.
        self.own_task = champion.task
        self.rival: Champion | None = None
        self.breakpoints: list[Breakpoint] = []
        # The places of the rules that have a breakpoint.
        self.rule_breaks: frozenset[int] = frozenset()
        self.index, self.step = 0, step
        # The line of the listing that is looked at; of instructions or of rules, the last one done.
        self.line: int | None = None
        # What to call an episode that is not the test's.
        self.label = getattr(episode, "label", "your sequence") if episode else ""
        self._episode, self._seek_mistake = episode, False
        self._runs: list[Run] = []
        # Each with the runs that it belongs to: the steps at which they part, and the item chosen at a step.
        self._partings: tuple[list[Run], list[int]] = [], []
        self._choice: tuple[list[Run], int, Choice | None] = [], 0, None
        self._left_behind: list[int] = []
        self._history: list[Champion] = []
        self._saved = [champion.agent.to_data()]
        # What was typed in the editor and not applied, by the text that it began with.
        self.drafts: dict[str, str] = {}
        self._names_given: list[tuple[object, str]] = []
        self._wrong_rows: tuple[Champion, WrongRows] | None = None
        self._wrong_row = -1
        # Whether the user left it to us where to begin; and whether that was on a shorter episode than the test's.
        self._is_free = episode is None and not seed and self.champion.task == champion.task
        self._starts_small = False

    @property
    def starts_small(self) -> bool:
        self._choose_where_to_begin()
        return self._starts_small

    def _choose_where_to_begin(self) -> None:
        if self._is_free and self.has_examples and len(self.wrong_rows):
            self.go_to_wrong_row(1)
        elif self._is_free and (short := short_episode(self.champion)):
            self.go_to_sequence(short, SHORT)
            self._starts_small = True
        self._is_free = False

    @property
    def has_examples(self) -> bool:
        return self.champion.task.wants == "examples"

    @property
    def wrong_rows(self) -> WrongRows:
        if not self._wrong_rows or self._wrong_rows[0] is not self.champion:
            self._wrong_rows = self.champion, WrongRows(self.champion)
        return self._wrong_rows[1]

    def go_to_wrong_row(self, way: int, start: int | None = None) -> int:
        """The next one, going round. Gives its place among them."""
        self._wrong_row = ((self._wrong_row if start is None else start) + way) % len(self.wrong_rows)
        episode, step = self.wrong_rows.place(self._wrong_row)
        self.go_to_sequence(episode, episode.label, step)
        return self._wrong_row

    def _given_episode(self) -> Episode:
        self._choose_where_to_begin()
        self._episode = self._episode or tested_episode(self.champion, self.seed, self.index)
        return self._episode

    @property
    def needs_executor(self) -> bool:
        champions = [self.champion, *([self.rival] if self.rival else [])]
        return (self._is_free and self.has_examples) or not all(
            is_short(champion._program, self._given_episode()) for champion in champions
        )

    @property
    def runs(self) -> list[Run]:
        """The champion's run, then the rival's on the same episode."""
        if not self._runs:
            own, rivals = Run(self.champion, self._given_episode()), [self.rival] if self.rival else []
            task, episode = self.champion.task, own.trace.episode
            self._runs = [own, *(Run(replace(rival, task=task), episode, watching=True) for rival in rivals)]
            self.step = min(self.step, len(episode) - 1)  # in an environment, an edit can shorten the episode
            if self._seek_mistake:
                self.step, self._seek_mistake = (self._runs[0].trace.mistakes or [0])[0], False
        return self._runs

    @property
    def is_traced(self) -> bool:
        return bool(self._runs)

    @property
    def run(self) -> Run:
        return self.runs[0]

    @property
    def trace(self) -> Trace:
        return self.run.trace

    @property
    def choice(self) -> Choice | None:
        """The item that was chosen at this step, or else the one that matters most."""
        if self._choice[0] is not self.runs or self._choice[1] != self.step:
            self.choose(usual_choice(self.run, self.step))
        return self._choice[2]

    def choose(self, choice: Choice | None) -> None:
        self._choice = self.runs, self.step, choice

    @property
    def has_rewards(self) -> bool:
        return self.champion.task.wants == "reward"

    def episode_count(self) -> int:
        task = self.champion.task
        if self.has_rewards:
            return max(USUAL_TEST_EPISODES, self.index + 1)  # a test of noisy returns has more
        count = affordable(task, TEST_EPISODES.default)
        # Some tasks have only so many.
        return count if task.uses_list else sum(1 for _ in task.episodes(count))

    def go_to_step(self, step: int) -> None:
        self.step, self.line = max(0, min(step, len(self.trace) - 1)), None

    def jump(self, step: int, rule: int | None = None) -> None:
        """Go to a step, and to a rule in it, so that `jump_back` returns to this step."""
        if step != self.step:
            self._left_behind.append(self.step)
        self.go_to_step(step)
        self.line = rule

    @property
    def jumped_from(self) -> int | None:
        return self._left_behind[-1] if self._left_behind else None

    def jump_back(self) -> bool:
        if jumped := bool(self._left_behind):
            self.go_to_step(self._left_behind.pop())
        return jumped

    def go_to_line(self, way: int) -> bool:
        """Past either end of the listing lies the next or the previous step, if there is one."""
        count = len(self.trace.program.shown)
        line = (0 if way > 0 else count - 1) if self.line is None else self.line + way
        if not count or not 0 <= (step := self.step + line // count) < len(self.trace):
            return False
        self.step, self.line = step, line % count
        return True

    def seek(self, steps: Sequence[int], way: int) -> bool:
        """Go to the nearest of these steps in that direction, if there is one."""
        at = bisect_right(steps, self.step) if way > 0 else bisect_left(steps, self.step) - 1
        if found := 0 <= at < len(steps):
            self.go_to_step(steps[at])
        return found

    def breaks(self) -> list[int]:
        return self.run.breaks(self.breakpoints, self.rule_breaks)

    def stop_at_broken_rule(self) -> None:
        """If a rule with a breakpoint fires on this step, go to the first such."""
        if self.rule_breaks:
            self.line = min(self.rule_breaks.intersection(self.trace.fired[self.step]), default=None)

    def partings(self) -> list[int]:
        """The steps at which the two champions do different things."""
        if self._partings[0] is not self.runs:
            ours, theirs = self.trace, self.runs[-1].trace
            if ours.layout.bid_list:
                differ = ours.actions != theirs.actions
            elif self.has_rewards:
                differ = np.array([ours.action(step) != theirs.action(step) for step in range(len(ours))])
            else:
                differ = (ours.answers != theirs.answers) & ~(np.isnan(ours.answers) & np.isnan(theirs.answers))
                if self.run.is_judged:
                    differ &= ours.judged
            self._partings = self.runs, np.flatnonzero(differ).tolist()
        return self._partings[1]

    @property
    def parts_here(self) -> bool:
        steps = self.partings()
        return bisect_left(steps, self.step) != bisect_right(steps, self.step)

    def go_to_episode(self, index: int, at_mistake: bool = False) -> None:
        self.go_to_sequence(None, "")
        self.index, self._seek_mistake = index, at_mistake

    def go_to_sequence(self, episode: Episode | None, label: str, step: int = 0) -> None:
        self._episode, self.label, self.step, self.line = episode, label, step, None
        self._runs, self._seek_mistake, self._left_behind, self._is_free = [], False, [], False

    def next_failing(self) -> int | None:
        """The position of the next failing episode of the test, going round at the end."""
        task, count = self.champion.task, self.episode_count()
        program = self.champion.agent.compile(task).pruned()
        for first in (self.index + (not self.label), 0):
            for offset, _ in failures(
                program, task, islice(task.episodes(TEST_EPISODES.default, self.seed), first, count)
            ):
                return first + offset
        return None

    def change(self, champion: Champion, seed: int) -> None:
        self.champion, self.seed, self._starts_small = champion, seed, False
        self.go_to_episode(0)

    def fits(self, rival: Champion) -> bool:
        ours = self.champion.task
        return (rival.task.name, rival.task.input_names) == (ours.name, ours.input_names)

    def compare(self, rival: Champion | None) -> None:
        if rival and not self.fits(rival):
            raise InputError(f"{rival.name} is for {rival.task}, so it cannot run on this episode.")
        self.rival, self._runs = rival, []

    def go_to_first_difference(self) -> bool:
        """On this episode, on the test's first ones, or on a counterexample. It says whether there is one."""
        here = self._given_episode(), self.label
        for index in range(min(self.episode_count(), _MOST_COMPARED) + 1):
            if partings := self.partings():
                self.go_to_step(partings[0])
                return True
            self.go_to_episode(index % self.episode_count())
        for found in filter(None, (verify(run.champion).counterexample for run in self.runs)):
            self.go_to_sequence(found.episode, "counterexample")
            if partings := self.partings():
                self.go_to_step(partings[0])
                return True
        self.go_to_sequence(*here)
        self.index = 0
        return False

    @property
    def edited(self) -> bool:
        return bool(self._history)

    @property
    def before_edits(self) -> Champion:
        return replace(self._history[0], task=self.champion.task) if self._history else self.champion

    @property
    def unsaved(self) -> bool:
        return self.champion.agent.to_data() not in self._saved

    @property
    def saved_as(self) -> str | None:
        """The name under which this very agent was saved from here, if it was."""
        return next((name for data, name in self._names_given if data == self.champion.agent.to_data()), None)

    def edit(self, agent: Agent) -> bool:
        """Whether that changes anything. A comment counts, though agents that differ only so are equal."""
        if agent.to_data() == self.champion.agent.to_data():
            return False
        versions = [self.champion, *reversed(self._history)]
        last_saved = next((version for version in versions if version.agent.to_data() in self._saved), self.champion)
        edited = derived(replace(last_saved, task=self.champion.task), agent, "edited")
        self._history.append(self.champion)
        self._become(edited)
        return True

    def _become(self, champion: Champion) -> None:
        """The chosen line stays while the listing keeps its length, as when one rule is changed."""
        if len(champion._program.shown) != len(self.champion._program.shown):
            self.line, self.rule_breaks = None, frozenset()
        self.champion, self._runs = champion, []

    def show(self, champion: Champion) -> None:
        """Step through another form of the champion, such as a simplified one. `undo` goes back."""
        if champion.agent != self.champion.agent:
            self._history.append(self.champion)
            self._become(replace(champion, task=self.champion.task))

    def as_saved(self, champion: Champion) -> Champion:
        """Without the options that were chosen for viewing."""
        return replace(champion, task=self.own_task)

    def undo(self) -> None:
        if self._history:
            self._become(replace(self._history.pop(), task=self.champion.task))

    def save(self, library: Library, name: str | None = None) -> Path:
        champion = with_stored_success(self.as_saved(self.champion))
        path = library.add(with_verdict(champion, verify(champion).status), name)
        self._saved.append(self.champion.agent.to_data())
        self._names_given.insert(0, (self.champion.agent.to_data(), path.stem))
        self.champion = replace(self.champion, name=path.stem)
        return path
