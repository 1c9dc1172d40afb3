"""What a run hands to a learner, and what it gets back."""

import random
from typing import Any, NamedTuple, Protocol

import numpy as np

from memgp.tasks import Episode

from ..objectives import Objective
from ..runtime.agent import Agent
from .reviewer import Reviewer
from .settings import Settings


class Assignment(NamedTuple):
    objective: Objective
    settings: Settings
    training: list[Episode]
    reviewer: Reviewer


class FrontRow(NamedTuple):
    """The best agent of its size, which is better than all smaller ones. `fitness` is on the validation set."""

    nodes: int
    fitness: float
    agent: Agent


class Progress(NamedTuple):
    """One generation: the champion so far, the population's fitness, and how many agents were scored."""

    champion: Agent
    best: float
    mean: float
    evaluations: int
    front: tuple[FrontRow, ...] = ()
    restarts: int = 0


class Learner(Protocol):
    """Draws only from the global `random`, which the run seeds afresh for each generation."""

    def __init__(self, assignment: Assignment) -> None: ...

    @property
    def next_cost(self) -> int:
        """The most evaluations that the next generation can take."""

    def advance(self) -> Progress: ...

    def save(self) -> Any:
        """Plain data from which `load` goes on exactly, with the reviewer's grade."""

    def load(self, data: Any) -> None: ...


def numpy_rng() -> np.random.Generator:
    return np.random.default_rng(random.getrandbits(64))
