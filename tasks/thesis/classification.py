"""Sequence classification: say whether +1 or -1 has been the more common signal."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..episode import Episode, Floats, Ints, Move, Step
from ..errors import InputError
from ..options import Span, option
from ..task import ListTask
from ..teacher import Action

# numpy draws from -1 to 1 in steps of 1 / NOISE_TICKS, so the noise has finitely many values, which a proof can cover.
NOISE_TICKS = 2**52


def noise_at(ticks: Ints, bound: float) -> Floats:
    """The values that `Classification.episode` can draw, for ticks from -NOISE_TICKS to NOISE_TICKS."""
    return ticks / NOISE_TICKS * bound + 0.0


class Classification(ListTask):
    """Keep the balance of ±1 signals on the list, through long gaps of zeros or noise."""

    name = "classification"
    inputs = ("signal",)
    feedback = ("head",)
    answer = "head_sign"
    size_option = "depth"
    sequence_hint = "signals with zeros or noise between them: + 0 0 - 0.2 -"

    depth: int = option(4, "Signals in an episode", 1, 100_000)
    gap: Span = option(Span(10, 20), "Zeros between two signals", 0, 10_000)
    noise: float = option(0.0, "Replace each zero by a draw from [-noise, noise]", 0, 0.999)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._limit_steps(self.depth * (self.gap.high + 1))

    @property
    def noise_bound(self) -> float:
        return self.noise

    def episode(self, rng: np.random.Generator) -> Episode:
        signals = np.where(rng.random(self.depth) < 0.5, 1.0, -1.0)
        gaps = rng.integers(self.gap.low, self.gap.high + 1, self.depth - 1)
        places = np.concatenate(([0], np.cumsum(gaps + 1)))
        # Drawn even without noise, so that a seed keeps its signals when the noise is changed.
        values = rng.uniform(-1, 1, places[-1] + 1) * self.noise + 0.0
        values[places] = signals
        return self._classify(values)

    def _classify(self, values: Floats) -> Episode:
        places = np.flatnonzero(np.abs(values) == 1)
        signals = values[places]
        balance = np.cumsum(signals)
        actions = np.full(len(values), int(Action.NO_OP))
        actions[places] = np.where((balance - signals) * signals >= 0, int(Action.PUSH), int(Action.POP_HEAD))
        answers = np.full(len(values), np.nan)
        answers[places] = np.where(balance < 0, -1.0, 1.0)
        return Episode(values.reshape(-1, 1), values, actions, answers, len(places))

    def from_rows(self, rows: Floats) -> Episode:
        values = rows[:, 0].copy()
        for index in np.flatnonzero(np.abs(values) > 1):
            raise InputError(f"step {index + 1}: a signal is from -1 to 1, not {values[index]:g}.")
        return self._classify(values)

    def from_words(self, words: Sequence[str]) -> Episode | None:
        if len(words) == 1 and re.fullmatch(r"[-+0]+", words[0]):
            words = list(words[0])
        if not {"+", "-"} & set(words):
            return None
        try:
            values = np.array([float(word + "1" if word in "+-" else word) for word in words])
        except ValueError:
            return None
        return self.from_rows(values.reshape(-1, 1)) if np.isfinite(values).all() else None

    def moves(self, place: Any, size: int | None) -> Iterator[Move]:
        balance, seen, zeros = place or (0, 0, 0)
        if seen == size:
            return
        held = math.copysign(1, balance) if balance else None
        if not seen or zeros >= self.gap.low:
            for signal in (1, -1):
                action = Action.PUSH if balance * signal >= 0 else Action.POP_HEAD
                step = Step((float(signal),), action, float(signal))
                if size:
                    yield Move(step, (balance + signal, seen + 1, 0), held)
                    continue
                # Without a size, ±2 means "two or more", which a pop may leave so.
                yield Move(step, (max(-2, min(2, balance + signal)), 1, 0), held)
                if abs(balance) == 2:
                    yield Move(step, (balance, 1, 0), held)
        if seen and zeros < self.gap.high:
            value = math.nan if self.noise else 0.0
            yield Move(Step((value,), Action.NO_OP, value), (balance, seen, zeros + 1), held)

    def show_item(self, item: float) -> str:
        return f"{item:+g}" if abs(item) == 1 else super().show_item(item)
