"""What a search learns from: the trials that give each team its losses. Breeding knows nothing else of the task."""

import random
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from memgp.tasks import Episode, InputError, Task

from ..objectives.lessons import StoredEpisode
from ..runtime.data import typed
from ..runtime.wired import LANES
from .alphabet import Alphabet
from .genome import Genome, Genomes
from .scoring import AnswerTrial
from .selection import Losses
from .steering import Steering

SHORT_SIZE, LONG_SIZE = 10, 40
# Where a size already takes this many steps, no larger one counts as short, but the first few always do.
_SHORT_STEPS, _LEAST_SIZES = 48, 4
_POOL_EPISODES, _POOL_STEPS = 1000, 100_000
_TRIAL_STEPS, _LEAST_EPISODES, _MOST_CASES = 1000, 4, 2000
_LESSONS_KEPT, _LESSONS_DRAWN = 16, 4
# How many different trials there are. One has LANES episodes, or more if it would have fewer answers than this.
_TRIALS, _LEAST_CASES = 128, 96
# From the second stage on, half of a trial has larger sizes: up to these.
_STAGE_SIZES = (SHORT_SIZE, 14, 20, 28)
STAGES = len(_STAGE_SIZES)


class Trial(Protocol):
    def losses(self, genomes: Genomes) -> Losses:
        """A row for each genome and a column for each case. Lower is better. Several threads may ask at once."""


class Trials(Protocol):
    """As much of a course as polishing needs."""

    alphabet: Alphabet

    def draw(self) -> Trial:
        """A generation's trial, drawn from the global `random`."""

    def finds_fault(self, genome: Genome) -> bool:
        """Whether a team fails one of the checks. Later trials learn from that failure."""


class Course(Trials, Protocol):
    def enter(self, stage: int) -> None:
        """Trials are of this stage from now on: from 0, with the shortest episodes, to one less than STAGES."""

    def yardstick(self, stage: int) -> Trial:
        """A fixed trial, by which generations are compared."""

    def fitness(self, mean_loss: float) -> float: ...

    def checks(self) -> Sequence[Trial]:
        """All that a solution must pass, the quickest first."""

    def learn(self, counterexample: Episode) -> None: ...

    def save(self) -> Any: ...

    def load(self, data: Any) -> None: ...


class AnswerCourse:
    """Short episodes, and the lessons: those on which a team failed that had seemed perfect."""

    def __init__(self, task: Task, training: list[Episode], seed: int, steering: Steering) -> None:
        self._task, self._training, self._seed = task, training, seed
        self._short = _short_episodes(task, training, seed)
        self._lessons: list[Episode] = []
        self._trials: dict[int, Trial] = {}
        self._yardsticks: dict[int, Trial] = {}
        self._stage = 0
        answers = float(np.mean([np.count_nonzero(~np.isnan(episode.answers)) for episode in self._short]))
        self._trial_episodes = LANES * max(1, round(_LEAST_CASES / LANES / max(answers, 1)))
        self.alphabet = steering.alphabet(np.concatenate([episode.inputs for episode in self._short]))

    def enter(self, stage: int) -> None:
        if stage != self._stage:
            self._stage = stage
            self._trials.clear()

    def yardstick(self, stage: int) -> Trial:
        if stage not in self._yardsticks:
            sources = self._sources(stage)
            episodes = [episode for source in sources for episode in _within(source[: 4 * LANES], 4 * _TRIAL_STEPS)]
            self._yardsticks[stage] = AnswerTrial(self.alphabet, episodes)
        return self._yardsticks[stage]

    def draw(self) -> Trial:
        """Making a trial takes as long as scoring dozens of teams, so each is kept until there is a new lesson."""
        number = random.randrange(_TRIALS)
        if number not in self._trials:
            self._trials[number] = self._new_trial(random.Random(f"{self._seed}/{number}"))
        return self._trials[number]

    def _new_trial(self, chooser: random.Random) -> Trial:
        drawn = chooser.sample(self._lessons, min(len(self._lessons), _LESSONS_DRAWN))
        episodes = [lesson for lesson in drawn if _is_affordable(lesson, chooser)]
        count, sources = self._trial_episodes - len(episodes), self._sources(self._stage)
        for source in sources:
            episodes += _within(chooser.choices(source, k=count // len(sources)), _TRIAL_STEPS)
        return AnswerTrial(self.alphabet, episodes, _MOST_CASES)

    def _sources(self, stage: int) -> list[list[Episode]]:
        """The short episodes, and after the first stage some longer ones, if the task has sizes."""
        if not stage:
            return [self._short]
        sizes = range(SHORT_SIZE - 1, _STAGE_SIZES[stage] + 1)
        return [self._short, [episode for episode in self._long if episode.size in sizes] or self._short]

    @cached_property
    def _long(self) -> list[Episode]:
        return _long_episodes(self._task, self._seed)

    def fitness(self, mean_loss: float) -> float:
        return 100 * (1 - mean_loss)

    @cached_property
    def _pools(self) -> list[AnswerTrial]:
        return [AnswerTrial(self.alphabet, episodes) for episodes in (self._short, self._long + self._training)]

    def checks(self) -> Sequence[AnswerTrial]:
        lessons = [AnswerTrial(self.alphabet, self._lessons)] if self._lessons else []
        return [*lessons, *self._pools]

    def finds_fault(self, genome: Genome) -> bool:
        for check in self.checks():
            if failure := check.shortest_failure(genome):
                if check in self._pools:
                    self.learn(failure)
                return True
        return False

    def learn(self, counterexample: Episode) -> None:
        self._lessons = [*self._lessons, counterexample][-_LESSONS_KEPT:]
        self._trials.clear()

    def save(self) -> Any:
        return [StoredEpisode.of(lesson) for lesson in self._lessons]

    def load(self, data: Any) -> None:
        self._lessons = [lesson.episode(self._task) for lesson in typed(data, list[StoredEpisode])]
        if not all(map(len, self._lessons)):
            raise ValueError("a lesson has no steps")


def _is_affordable(lesson: Episode, chooser: random.Random) -> bool:
    """A very long lesson takes far longer than all the rest of a trial, so it is in few of them."""
    return len(lesson) <= _TRIAL_STEPS or chooser.random() < _TRIAL_STEPS / len(lesson)


def _within(episodes: Sequence[Episode] | Iterator[Episode], steps: int) -> list[Episode]:
    """The first episodes, until they have this many steps. There are a few at least."""
    taken: list[Episode] = []
    for episode in episodes:
        taken.append(episode)
        steps -= len(episode)
        if steps <= 0 and len(taken) >= _LEAST_EPISODES:
            break
    return taken


def _sizes(task: Task, largest: int) -> Iterator[Task]:
    """The task at each size up to this one that it allows."""
    for size in range(1, min(largest, task.training_limit or largest) + 1) if task.size_option else ():
        try:
            yield task.sized(size)
        except InputError:
            continue


def _in_turn(tasks: list[Task], rng: np.random.Generator) -> list[Episode]:
    return _within((tasks[index % len(tasks)].episode(rng) for index in range(_POOL_EPISODES)), _POOL_STEPS)


def _short_episodes(task: Task, training: list[Episode], seed: int) -> list[Episode]:
    rng = np.random.default_rng([10, seed])
    tasks: list[Task] = []
    for sized in _sizes(task, SHORT_SIZE):
        if len(tasks) >= _LEAST_SIZES and len(sized.episode(rng)) > _SHORT_STEPS:
            break
        tasks.append(sized)
    if tasks:
        return _in_turn(tasks, rng)
    return _within(task.episodes(max(_POOL_EPISODES, len(training)), seed, "training"), _POOL_STEPS)


def _long_episodes(task: Task, seed: int) -> list[Episode]:
    tasks = list(_sizes(task, LONG_SIZE))
    return _in_turn(tasks, np.random.default_rng([11, seed])) if tasks else []
