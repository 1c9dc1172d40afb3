"""A program's answers on stored sequences, and its score on those that are held out."""

import math
from functools import cached_property
from typing import Any, Self

import numpy as np

from memgp.tasks.episode import Floats, Ints
from memgp.tasks.examples.sequences import Sequences
from memgp.tasks.examples.task import Examples

from ...runtime.batch import LOG_ANSWER, batch_of
from ...runtime.execution import Marks, Score, chunks, record
from ...runtime.program import Program
from .baselines import baseline_answers

# A score says little with fewer new answers than this, or with fewer than that on which a constant is wrong.
LEAST_ANSWERS, LEAST_UNUSUAL = 30, 10


def outputs_on(program: Program, task: Examples, sequences: Sequences) -> Floats:
    """The program's answer at every step, asked or not."""
    logs = (record(program, batch_of(task, chunk))[0] for chunk in chunks(sequences))
    return np.concatenate([log[:, LOG_ANSWER].copy() for log in logs])


def misses(given: Floats, wanted: Floats, task: Examples) -> Marks:
    with np.errstate(invalid="ignore"):
        return ~(np.abs(given - wanted) <= task.tolerance)


def wrong_steps(program: Program, task: Examples, sequences: Sequences) -> Ints:
    asked = sequences.asked
    return asked[misses(outputs_on(program, task, sequences)[asked], sequences.answers[asked], task)]


def measure(given: Floats, wanted: Floats, task: Examples) -> float:
    """The root of the mean squared error of real answers, and else the percentage of right ones."""
    if not task.columns.is_real:
        return 100 * int(np.sum(given == wanted)) / len(wanted)
    with np.errstate(all="ignore"):
        error = float(np.sqrt(np.mean((given - wanted) ** 2)))
    return math.inf if math.isnan(error) else error


def measure_name(task: Examples) -> str:
    return "rmse" if task.columns.is_real else "accuracy"


class HeldOut:
    """How a program does on the held-out part, beside the baselines."""

    def __init__(self, program: Program, task: Examples) -> None:
        self.task, self.split, self.sequences = task, task.split, task.split.held_out
        asked = self.sequences.asked
        self.given, self.wanted = outputs_on(program, task, self.sequences)[asked], self.sequences.answers[asked]
        self.wrong = misses(self.given, self.wanted, task)
        self._is_new = np.isin(self.sequences.owners(asked), self.split.new)

    @property
    def figure(self) -> float:
        return measure(self.given, self.wanted, self.task)

    @property
    def figure_on_new(self) -> float | None:
        """Without the repeats of training sequences."""
        is_new = self._is_new
        return measure(self.given[is_new], self.wanted[is_new], self.task) if is_new.any() else None

    @cached_property
    def baselines(self) -> dict[str, float]:
        models = baseline_answers(self.split, self.task.columns)
        return {name: measure(given, self.wanted, self.task) for name, given in models.items()}

    @property
    def doubt(self) -> str:
        """Why there is too little data to tell, if there is."""
        new = self.wanted[self._is_new]
        if len(new) < LEAST_ANSWERS:
            return f"it takes {LEAST_ANSWERS} held-out answers of new sequences, and there are {len(new)}"
        unusual = len(new) - np.unique(new, return_counts=True)[1].max()
        if unusual < LEAST_UNUSUAL:
            return f"it takes {LEAST_UNUSUAL} held-out answers other than the commonest, and there are {unusual}"
        return ""

    def to_data(self) -> dict[str, Any]:
        name, sequences = measure_name(self.task), self.sequences
        return {
            name: self.figure,
            "sequences": len(sequences),
            "answers": len(self.wanted),
            "repeats": len(self.split.repeats),
            f"{name}_without_repeats": self.figure_on_new,
            "enough": not self.doubt,
            "baselines": self.baselines,
        }


class HeldOutScore(Score):
    """`success` is the percentage of right answers, or of real ones within the tolerance. Those have an `rmse`."""

    rmse: float | None = None
    held_out: dict[str, Any]

    @classmethod
    def of(cls, held_out: HeldOut) -> Self:
        right = int(np.sum(~held_out.wrong))
        score = cls(100 * right / len(held_out.wrong), len(held_out.sequences))
        score.held_out = held_out.to_data()
        score.accuracy, score.rmse = score.held_out.get("accuracy"), score.held_out.get("rmse")
        return score

    @property
    def passes(self) -> bool:
        return self.accuracy == 100 and self.held_out["enough"]

    def to_data(self) -> dict[str, Any]:
        figure = {"accuracy": self.accuracy} if self.rmse is None else {"rmse": self.rmse}
        return self._asdict() | figure | {"held_out": self.held_out}
