"""Even parity of a sequence of bits."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from ..episode import Episode, Floats, Move, Step
from ..errors import InputError
from ..options import Span, option
from ..task import Purpose, Task
from ..teacher import Action


class Parity(Task):
    """Read one bit a step. After the last, output 1 if the ones were even in number, else 0."""

    name = "parity"
    inputs = ("bit",)
    feedback = ("state",)
    size_option = "length"
    usual_method = "linear"
    sequence_hint = "bits: 1 0 1 1 or 1011"

    length: Span = option(Span(6, 7), "Bits in a test sequence", 1, 100_000)
    train_length: Span = option(Span(2, 5), "Bits in the training sequences, all of which are used", 1, 10)

    def episode(self, rng: np.random.Generator) -> Episode:
        return self._label(rng.integers(0, 2, self.length.draw(rng)).astype(float))

    def episodes(self, count: int, seed: int = 0, purpose: Purpose = "test") -> Iterator[Episode]:
        """Every training sequence; every test sequence too, if `count` is enough for that."""
        low, high = self.train_length if purpose == "training" else self.length
        if purpose != "training" and 2 ** (high + 1) - 2**low > count:
            return super().episodes(count, seed, purpose)
        lengths = range(low, high + 1)
        return (self._label(np.array(bits)) for n in lengths for bits in product((0.0, 1.0), repeat=n))

    def _label(self, bits: Floats) -> Episode:
        answers = np.full(len(bits), np.nan)
        answers[-1] = 1 - bits.sum() % 2
        return Episode(bits.reshape(-1, 1), bits, np.full(len(bits), int(Action.NO_OP)), answers, len(bits))

    def from_rows(self, rows: Floats) -> Episode:
        bits = rows[:, 0].copy()
        for index in np.flatnonzero((bits != 0) & (bits != 1)):
            raise InputError(f"step {index + 1}: a bit is 0 or 1, not {bits[index]:g}.")
        return self._label(bits)

    def from_words(self, words: Sequence[str]) -> Episode | None:
        text = "".join(words)
        return None if text.strip("01") else self._label(np.array([float(bit) for bit in text]))

    def moves(self, place: Any, size: int | None) -> Iterator[Move]:
        odd, seen = place or (0, 0)
        if seen != size:
            for bit in (0, 1):
                answer = 1.0 - (odd ^ bit) if size in (None, seen + 1) else math.nan
                yield Move(Step((float(bit),), answer=answer), (odd ^ bit, seen + 1 if size else 0))
