"""The part that a search learns from, and the part that is held out."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..episode import Ints
from ..errors import InputError
from ..options import Option
from ..reading.cells import is_missing
from .columns import is_blank, number_in
from .sequences import Sequences, steps_in
from .steps import TextSteps

HOLDOUT = Option(0.2, "The share that is held out", 0.05, 0.5)


@dataclass(frozen=True, eq=False)
class Split:
    """`training` is None where only a file to test on is at hand. `notes` say what was left out in reading."""

    training: Sequences | None
    held_out: Sequences
    # Whether the held-out answers are the end of the one training sequence.
    is_end: bool = False
    notes: tuple[str, ...] = ()

    @cached_property
    def repeats(self) -> Ints:
        """The held-out sequences whose inputs are those of a training sequence."""
        known = set() if self.training is None or self.is_end else set(_keys(self.training))
        return np.flatnonzero([key in known for key in _keys(self.held_out)])

    @cached_property
    def new(self) -> Ints:
        """The other held-out sequences, each only once."""
        firsts = {key: index for index, key in reversed(list(enumerate(_keys(self.held_out))))}
        return np.setdiff1d(list(firsts.values()), self.repeats)


def _keys(sequences: Sequences) -> list[bytes]:
    return [sequences.inputs[start:stop].tobytes() for start, stop in pairwise(sequences.starts.tolist())]


class Parting(NamedTuple):
    """The sequences of each part. With `cut`, they are one and the same, and training ends before that step."""

    training: Ints
    held_out: Ints
    cut: int | None = None

    def training_steps(self, starts: Ints) -> Ints:
        lengths = np.diff(starts)[self.training]
        return steps_in(starts[self.training], lengths if self.cut is None else np.array([self.cut]))

    def split(self, sequences: Sequences, notes: tuple[str, ...]) -> Split:
        training, held_out = sequences.take(self.training, self.cut), sequences.take(self.held_out)
        if self.cut is None:
            return Split(training, held_out, False, notes)
        return Split(training, held_out.asking_from(self.cut), True, notes)


def parting_of(steps: TextSteps, share: float) -> Parting:
    """It depends only on which steps ask for an answer, and so on no answer's value and on no run's seed."""
    asked = _asked_steps(steps)
    if len(asked) < 2:
        raise InputError(
            f"{steps.layout.answer} has {len(asked)} answers, and it takes at least 2 to hold one out. "
            "Give more examples, or name another column with --column."
        )
    owners = np.unique(np.searchsorted(steps.starts, asked, side="right") - 1)
    if not share:
        return Parting(np.random.default_rng(0).permutation(owners), owners[:0])
    if len(owners) == 1:
        first_held_out = asked[-max(1, round(share * len(asked)))]
        return Parting(owners, owners, int(first_held_out - steps.starts[owners[0]]))
    shuffled, count = np.random.default_rng(0).permutation(owners), max(1, round(share * len(owners)))
    return Parting(shuffled[count:], np.sort(shuffled[:count]))


def _asked_steps(steps: TextSteps) -> Ints:
    """Among numbers, a dash or a question mark asks for nothing too."""
    texts = [text for text in steps.answers.counts() if not is_missing(text)]
    is_numeric = bool(texts) and all(number_in(text, ".") is not None for text in texts[:1000])
    asks_nothing = is_missing if is_numeric else is_blank
    return np.flatnonzero(
        np.array([*(not asks_nothing(text) for text in steps.answers.texts), False])[steps.answers.codes]
    )
