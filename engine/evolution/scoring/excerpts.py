"""Samples of stored sequences. A sample takes as long as its longest sequence, so long ones are cut to excerpts."""

import numpy as np

from memgp.tasks.episode import Ints
from memgp.tasks.examples.sequences import steps_in

from ...runtime.lanes.blocks import Steps, block_of
from ...runtime.lanes.forms import Block
from ...runtime.program import starts_of
from ...search.learner import numpy_rng

# Sequences of up to so many steps are taken whole.
_SHORT = 130
# An excerpt from the middle asks on its last so many steps. The steps before those only fill the memory.
_ASKED_STEPS = 48
# By restart, in turn: the steps that fill the memory. 0 stands for excerpts that begin where their sequences do,
# which only a memory that never fades, such as a parity, has need of.
_LEAD_INS = (24, 0, 160, 0)
_BEGINNING_STEPS = 256
_LEAST_EXCERPTS = 8


class Excerpts:
    """`steps` are all the training sequences. Each asks for an answer somewhere. A sample has about `cases` answers."""

    def __init__(self, steps: Steps, cases: int) -> None:
        self._most_excerpts = cases // _ASKED_STEPS
        self._steps, self._firsts, self._lengths = steps, steps.starts[:-1], np.diff(steps.starts)
        self._asked = np.flatnonzero(steps.is_case)
        self._until_asked = self._asked[np.searchsorted(self._asked, self._firsts)] - self._firsts
        # A label at the end of a string is about all of it.
        self._are_long = self._lengths.max() > _SHORT and len(self._asked) > len(self._lengths)
        cases_in_each = len(self._asked) / self._lengths.sum() * self._beginning_lengths(_BEGINNING_STEPS).mean()
        self._most_beginnings = min(len(self._lengths), max(_LEAST_EXCERPTS, int(cases / cases_in_each)))

    def sample(self, count: int, restart: int) -> Block:
        rng, lead_in = numpy_rng(), _LEAD_INS[restart % len(_LEAD_INS)]
        if self._are_long and lead_in:
            return self._ending_at(rng.choice(self._asked, min(count, self._most_excerpts)), lead_in)
        sequences = rng.choice(len(self._lengths), min(count, self._most_beginnings), replace=False)
        return self._beginnings(sequences, _BEGINNING_STEPS)

    def first(self, most_steps: int, longest: int) -> Block:
        """The beginnings of the first sequences, of about so many steps in all."""
        count = np.searchsorted(np.cumsum(self._beginning_lengths(longest)), most_steps, side="right")
        return self._beginnings(np.arange(min(len(self._lengths), max(_LEAST_EXCERPTS, int(count)))), longest)

    def _beginning_lengths(self, longest: int, sequences: Ints | slice = slice(None)) -> Ints:
        """Each goes on for so many steps from its first answer."""
        lengths: Ints = np.minimum(self._lengths[sequences], self._until_asked[sequences] + longest)
        return lengths

    def _beginnings(self, sequences: Ints, longest: int) -> Block:
        firsts = self._firsts[sequences]
        return self._block(firsts, self._beginning_lengths(longest, sequences), firsts)

    def _ending_at(self, lasts: Ints, lead_in: int) -> Block:
        earliest = self._firsts[np.searchsorted(self._firsts, lasts, side="right") - 1]
        first_asked = lasts + 1 - _ASKED_STEPS
        firsts = np.maximum(earliest, first_asked - lead_in)
        return self._block(firsts, lasts + 1 - firsts, first_asked)

    def _block(self, firsts: Ints, lengths: Ints, first_asked: Ints) -> Block:
        steps, rows = self._steps, steps_in(firsts, lengths)
        is_case = steps.is_case[rows] & (rows >= np.repeat(first_asked, lengths))
        cut = Steps(
            steps.inputs[rows], steps.answers[rows], is_case, steps.tokens[rows], starts_of(lengths), steps.tolerance
        )
        return block_of(cut, np.arange(len(firsts)))
