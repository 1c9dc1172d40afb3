"""Sequences as arrays of numbers and codes, the way an agent reads them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse

import numpy as np

from ..episode import Episode, Floats, Ints
from ..errors import InputError
from ..reading.records import Cells
from ..teacher import Action
from .columns import Column, Columns
from .kinds import place_of
from .steps import TextSteps, starts_of


class StoredSequence(Episode):
    """An episode that knows each step's row in its file, and what its sequence is called there."""

    rows: Ints
    label: str


@dataclass(frozen=True, eq=False)
class Sequences:
    """Sequence i has the steps from `starts[i]` to `starts[i + 1]`. An answer is NaN where none is asked."""

    inputs: Floats
    answers: Floats
    starts: Ints
    rows: Ints
    labels: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[StoredSequence]:
        return map(self.episode, range(len(self)))

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def asked(self) -> Ints:
        """The steps that ask for an answer."""
        return np.flatnonzero(~np.isnan(self.answers))

    def owners(self, steps: Ints) -> Ints:
        """The sequence of each of these steps."""
        return np.searchsorted(self.starts, steps, side="right") - 1

    def label(self, index: int) -> str:
        first, last = self.rows[self.starts[index]], self.rows[self.starts[index + 1] - 1]
        if self.labels:
            return self.labels[index]
        return f"row {first}" if first == last else f"rows {first}-{last}"

    def episode(self, index: int) -> StoredSequence:
        steps = slice(self.starts[index], self.starts[index + 1])
        count = int(steps.stop - steps.start)
        actions = np.full(count, int(Action.NO_OP))
        episode = StoredSequence(self.inputs[steps], np.zeros(count), actions, self.answers[steps], count)
        episode.rows, episode.label = self.rows[steps], self.label(index)
        return episode

    def take(self, indices: Ints, most_steps: int | None = None) -> "Sequences":
        """These sequences, each cut to its first `most_steps`."""
        lengths = self.lengths[indices] if most_steps is None else np.minimum(self.lengths[indices], most_steps)
        steps = steps_in(self.starts[indices], lengths)
        labels = [self.labels[index] for index in indices.tolist()] if self.labels else ()
        return Sequences(self.inputs[steps], self.answers[steps], starts_of(lengths), self.rows[steps], labels)

    def first(self, most_steps: int) -> "Sequences":
        """The first sequences that have at most so many steps in all, or else the start of the very first."""
        count = int(np.searchsorted(self.starts, most_steps, side="right")) - 1
        return self if count >= len(self) else self.take(np.arange(max(count, 1)), most_steps)

    def asking_from(self, step: int) -> "Sequences":
        """The same steps, of which those before `step` only fill the memory."""
        return replace(self, answers=np.where(np.arange(len(self.answers)) < step, math.nan, self.answers))


def steps_in(firsts: Ints, lengths: Ints) -> Ints:
    """Every step of the sequences that begin at `firsts`."""
    starts = starts_of(lengths)
    return np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], lengths)


def encode(steps: TextSteps, columns: Columns, decimal: str) -> tuple[Columns, Sequences]:
    """The columns come back with the names that are new to them."""
    pairs = zip(columns.inputs, steps.inputs, strict=True)
    met = tuple(column.having_met(cells.counts(), decimal) for column, cells in pairs)
    inputs = []
    for column, cells in zip(met, steps.inputs, strict=True):
        inputs.append(_values(steps, column, cells, [column.value_of(text, decimal) for text in cells.texts], 0.0))
    if columns.strings:
        inputs.append((steps.inputs[0].codes < 0).astype(float))

    cells, asks_nothing = steps.answers, columns.answer.asks_nothing
    answer = columns.answer.having_met(filterfalse(asks_nothing, cells.counts()), decimal)
    of_texts = [math.nan if asks_nothing(text) else answer.value_of(text, decimal) for text in cells.texts]
    answers = _values(steps, answer, cells, of_texts, math.nan)
    sequences = Sequences(np.column_stack(inputs), answers, steps.starts, steps.rows, steps.labels)
    return replace(columns, inputs=met, answer=answer), sequences


def _values(steps: TextSteps, column: Column, cells: Cells, of_texts: list[float | None], no_cell: float) -> Floats:
    is_unreadable = np.array([*(value is None for value in of_texts), False])[cells.codes]
    for step in np.flatnonzero(is_unreadable):
        place = place_of(steps, column.title, cells, cells.texts[cells.codes[step]])
        raise InputError(f"{place}, where training had only numbers. Mend or delete that row.")
    return np.array([*of_texts, no_cell], float)[cells.codes]
