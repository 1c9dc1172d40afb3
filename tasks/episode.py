"""Episodes: what a task presents, and what it wants back."""

import math
from collections.abc import Hashable, Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .teacher import Action

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

MAX_STEPS = 1_000_000


class Step(NamedTuple):
    """One step: the inputs, the right action, and the item that `push` would store.

    A task without a list gives `answer`, the right output, on the steps that ask for one. It is a tuple
    where the task has several `answers_per_step`.
    """

    inputs: Sequence[float]
    action: int = Action.NO_OP
    item: float = 0.0
    answer: Any = math.nan


class Move(NamedTuple):
    """An edge of a task's automaton. `held` is the head of the teacher's list before it, or None if empty.

    A NaN among the step's inputs stands for any noise value.
    """

    step: Step
    to: Hashable
    held: float | None = None


class Episode:
    """A sequence as arrays with a row for each step. `answers` is NaN where none is asked."""

    # What each step earned, where an agent has played the episode in an environment.
    rewards: Floats | None = None
    # Where a task wants several answers on a step, those after the first: a column for each.
    further_answers: Floats | None = None
    # Whether nobody gave the episode a size, so that `size` is its number of steps.
    size_counts_steps = False
    # False for typed rows of which the task cannot say what is right. `actions` and `answers` then want nothing.
    is_taught = True

    def __init__(self, inputs: Floats, items: Floats, actions: Ints, answers: Floats, size: int) -> None:
        self.inputs = inputs
        self.items = items
        self.actions = actions
        self.answers = answers
        self.size = size

    @property
    def all_answers(self) -> Floats:
        """A column for each of the answers that a step may want."""
        if self.further_answers is None:
            return self.answers[:, None]
        return np.column_stack([self.answers, self.further_answers])

    def beginning(self, steps: int) -> "Episode":
        """Its first steps. It keeps the size of the whole."""
        part = copy(self)
        vars(part).update({name: value[:steps] for name, value in vars(self).items() if type(value) is np.ndarray})
        return part

    def __len__(self) -> int:
        return len(self.actions)

    def __repr__(self) -> str:
        return f"<Episode of size {self.size}, {len(self)} steps>"
