"""The copy task: store a run of words, then give them back."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..episode import Episode, Floats, Ints, Move, Step
from ..errors import InputError, quoted
from ..options import Span, option
from ..task import ListTask
from ..teacher import Action


class Copy(ListTask):
    """Push the words after `start` and pop them after `recall`. Only the state tells the phases apart."""

    name = "copy"
    items_in_a_line = 3
    feedback = ("state",)
    size_option = "length"
    sequence_hint = "words in binary: 10110010 00001111"

    length: Span = option(Span(10, 20), "Words to copy", 1, 100_000)
    bits: int = option(8, "Bits in a word", 1, 32)
    modified: bool = option(False, "Delimiters (1, -1) and (-1, 1)")
    full_vector: bool = option(False, "The word's bits are inputs too")
    reverse: bool = option(False, "Give the words back last first")

    @property
    def inputs(self) -> tuple[str, ...]:
        return ("start", "recall", *(f"bit{index}" for index in range(self._bits_read)))

    @property
    def one_episode_per_size(self) -> bool:
        return self.judges_actions and not self.full_vector

    @property
    def budget_factor(self) -> int:
        return 2 if self.full_vector else 1

    @property
    def _bits_read(self) -> int:
        return self.bits if self.full_vector else 0

    @property
    def _pop(self) -> Action:
        return Action.POP_TAIL if self.reverse else Action.POP_HEAD

    @property
    def _delimiters(self) -> tuple[tuple[float, float], tuple[float, float]]:
        off = -1.0 if self.modified else 0.0
        return (1.0, off), (off, 1.0)

    def episode(self, rng: np.random.Generator) -> Episode:
        return self._copy(rng.integers(0, 2**self.bits, self.length.draw(rng)))

    def _copy(self, words: Ints) -> Episode:
        count = len(words)
        writing, reading = slice(1, count + 1), slice(count + 2, None)
        inputs = np.zeros((2 * count + 2, 2 + self._bits_read))
        inputs[0, :2], inputs[count + 1, :2] = self._delimiters
        if self.full_vector:
            inputs[writing, 2:] = words[:, None] >> np.arange(self.bits - 1, -1, -1) & 1
        items = np.zeros(len(inputs))
        items[writing] = words
        actions = np.full(len(inputs), int(Action.NO_OP))
        actions[writing], actions[reading] = Action.PUSH, self._pop
        answers = np.full(len(inputs), np.nan)
        answers[reading] = words[::-1] if self.reverse else words
        return Episode(inputs, items, actions, answers, count)

    def from_rows(self, rows: Floats) -> Episode:
        count = (len(rows) - 2) // 2
        if count > 0 and len(rows) % 2 == 0:
            if self.full_vector:
                words = (rows[1 : count + 1, 2:] == 1) @ (1 << np.arange(self.bits - 1, -1, -1))
            else:
                words = np.arange(1, count + 1) % 2**self.bits  # the rows hold no words, so number them
            episode = self._copy(words)
            if np.array_equal(episode.inputs, rows):
                return episode
        start, recall = (f"({first:g}, {second:g})" for first, second in self._delimiters)
        raise InputError(f"a copy sequence is {start}, n steps of (0, 0), {recall}, and n more of (0, 0).")

    def from_words(self, words: Sequence[str]) -> Episode | None:
        if any(word.strip("01") for word in words):
            return None
        odd = next((word for word in words if len(word) != self.bits), None)
        if odd and max(map(len, words)) > 1:
            raise InputError(f"a word has {self.bits} bits, but {quoted(odd)} has {len(odd)}. Mend it, or change bits.")
        return None if odd else self._copy(np.array([int(word, 2) for word in words]))

    def moves(self, place: Any, size: int | None) -> Iterator[Move]:
        blank = (0.0,) * self._bits_read
        start, recall = self._delimiters
        if place is None:
            yield Move(Step(start + blank), (False, 0))
            return
        reading, owed = place
        if reading and owed:
            yield Move(Step((0.0, 0.0, *blank), self._pop), (True, owed - 1 if size else 1), 0.0)
        if not reading and owed != size:
            # An agent that cannot read the words treats them all alike, so two of them stand for all.
            for word in range(2**self.bits if self.full_vector else 2):
                bits = (float(word >> shift & 1) for shift in reversed(range(self._bits_read)))
                step = Step((0.0, 0.0, *bits), Action.PUSH, float(word))
                yield Move(step, (False, owed + 1 if size else 1), 0.0 if owed else None)
        if not reading and owed and size in (None, owed):
            yield Move(Step(recall + blank), (True, owed), 0.0)

    def show_item(self, item: float) -> str:
        if not (0 <= item < 2**self.bits and item == int(item)):  # an agent's own output need not be a word
            return super().show_item(item)
        return f"{int(item):0{self.bits}b}".replace("1", "■").replace("0", "□")
