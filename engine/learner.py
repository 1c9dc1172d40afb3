"""What a learner gives to the run that drives it."""

import random
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from memgp.tasks import Episode, InputError, Task

from .agent import Agent
from .execution import affordable, failures, typical_steps
from .settings import Settings

MAX_TRAINING_STEPS = 5_000_000
_VALIDATION_EPISODES = 400
# Generations spent looking for a champion that the check accepts, once there is one that it cannot fault.
PATIENCE = 200
# Counterexamples that a search keeps learning from.
MOST_LESSONS = 40


class Progress(NamedTuple):
    """One generation: the champion so far, the population's fitness, and how many agents were scored."""

    champion: Agent
    best: float
    mean: float
    evaluations: int
    solved: bool


class Review(NamedTuple):
    """A verifier's word on an agent that passes its training cases."""

    accepted: bool
    counterexample: Episode | None = None


Check = Callable[[Agent], Review]


class Learner(Protocol):
    """Draws only from the global `random`, which the run seeds afresh for each generation."""

    def __init__(self, task: Task, settings: Settings, check: Check | None) -> None: ...

    def advance(self) -> Progress: ...

    def save(self) -> Any:
        """Plain data from which `load` goes on exactly."""

    def load(self, data: Any) -> None: ...


def numpy_rng() -> np.random.Generator:
    return np.random.default_rng(random.getrandbits(64))


def training_episodes(task: Task, settings: Settings) -> list[Episode]:
    if settings.episodes * typical_steps(task) > MAX_TRAINING_STEPS:
        raise InputError(
            f"{settings.episodes:,} episodes of {task} pass the limit of {MAX_TRAINING_STEPS:,} training steps. "
            "Use fewer or shorter episodes."
        )
    return list(task.episodes(settings.episodes, settings.seed, "training"))


def review(agent: Agent, task: Task, training: list[Episode], check: Check | None) -> Review:
    """Try an agent on all its training episodes, then on new ones, then by the caller's check."""
    program = agent.compile(task).pruned()
    count = affordable(task, _VALIDATION_EPISODES, 200_000)
    for episodes in (training, task.episodes(count, random.getrandbits(62), "validation")):
        for _, episode in failures(program, task, episodes):
            return Review(False, episode)
    return check(agent) if check else Review(True)


class StoredEpisode(NamedTuple):
    """A counterexample in a checkpoint. An answer is None where none is asked."""

    inputs: list[list[float]]
    items: list[float]
    actions: list[int]
    answers: list[float | None]

    @classmethod
    def of(cls, episode: Episode) -> "StoredEpisode":
        answers = [None if answer != answer else answer for answer in episode.answers.tolist()]
        return cls(episode.inputs.tolist(), episode.items.tolist(), episode.actions.tolist(), answers)

    def episode(self, task: Task) -> Episode:
        steps = len(self.actions)
        inputs = np.array(self.inputs, float).reshape(steps, len(task.inputs))
        items, answers = (np.array(values, float).reshape(steps) for values in (self.items, self.answers))
        return Episode(inputs, items, np.array(self.actions, np.int64), answers, steps)
