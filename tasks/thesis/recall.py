"""Sequence recall: remember the turns, then take them at a maze's junctions."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..episode import Episode, Floats, Ints, Move, Step
from ..errors import InputError
from ..options import Span, option
from ..task import ListTask
from ..teacher import Action


class Recall(ListTask):
    """Hear the turns, walk the corridors, and pop one turn at each junction."""

    name = "recall"
    inputs = ("mode", "value")
    size_option = "depth"
    sequence_hint = "turns, each with its corridor's length if you like: R L L R or R2 L4 L2 R4"

    depth: int = option(4, "Turns to remember", 1, 100_000)
    corridor: Span = option(Span(10, 20), "Steps in a corridor", 1, 10_000)
    left: int = option(0, "The value of a left turn: 0 or -1", -1, 0)
    modified: bool = option(False, "No zeros among the inputs")
    reverse: bool = option(False, "Take the turns last first")

    def __post_init__(self) -> None:
        super().__post_init__()
        self._limit_steps(self.depth * (self.corridor.high + 2))

    @property
    def _left(self) -> float:
        return -1.0 if self.modified else float(self.left)

    @property
    def _pop(self) -> Action:
        return Action.POP_TAIL if self.reverse else Action.POP_HEAD

    def _walk(self, remaining: int, length: int) -> Step:
        mode, value = (-1.0, remaining / length + 1) if self.modified else (0.0, remaining / length)
        return Step((mode, value), Action.NO_OP if remaining else self._pop, value)

    def episode(self, rng: np.random.Generator) -> Episode:
        turns = np.where(rng.random(self.depth) < 0.5, 1.0, self._left)
        return self._maze(turns, rng.integers(self.corridor.low, self.corridor.high + 1, self.depth))

    def _maze(self, turns: Floats, corridors: Ints) -> Episode:
        depth = len(turns)
        junctions = np.cumsum(corridors + 1) - 1
        remaining = np.repeat(junctions, corridors + 1) - np.arange(junctions[-1] + 1)
        inputs = np.ones((depth + len(remaining), 2))
        inputs[:depth, 1] = turns
        inputs[depth:, 0] = -1.0 if self.modified else 0.0
        inputs[depth:, 1] = remaining / np.repeat(corridors, corridors + 1) + self.modified
        actions = np.full(len(inputs), int(Action.NO_OP))
        actions[:depth] = Action.PUSH
        actions[depth + junctions] = self._pop
        answers = np.full(len(inputs), np.nan)
        answers[depth + junctions] = turns[::-1] if self.reverse else turns
        return Episode(inputs, inputs[:, 1].copy(), actions, answers, depth)

    def from_rows(self, rows: Floats) -> Episode:
        junction = self._walk(0, 1)
        steps = []
        for number, (mode, value) in enumerate(rows.tolist(), 1):
            if mode not in (1, junction.inputs[0]):
                raise InputError(f"step {number}: mode must be 1 or {junction.inputs[0]:g}, not {mode:g}.")
            walking = self._pop if value == junction.item else Action.NO_OP
            steps.append(Step((mode, value), Action.PUSH if mode == 1 else walking, value))
        return self.teach(steps, sum(step.action == Action.PUSH for step in steps))

    def from_words(self, words: Sequence[str]) -> Episode | None:
        text = " ".join(words).lower()
        turn = r"(l(?:eft)?|r(?:ight)?)([1-9]\d{0,3})? ?"
        if re.sub(turn, "", text):
            return None
        turns = re.findall(turn, text)
        corridors = np.array([int(length or self.corridor.low) for _, length in turns])
        self._limit_steps(int((corridors + 2).sum()))
        return self._maze(np.array([1.0 if way[0] == "r" else self._left for way, _ in turns]), corridors)

    def moves(self, place: Any, size: int | None) -> Iterator[Move]:
        # `owed` counts the turns heard and not yet taken; without a size it stays 1.
        walking, owed, length, remaining = place or (False, 0, 0, 0)
        if not walking and owed != size:
            for turn in (1.0, self._left):
                to = (False, owed + 1 if size else 1, 0, 0)
                yield Move(Step((1.0, turn), Action.PUSH, turn), to, 0.0 if owed else None)
        if length and remaining:
            yield Move(self._walk(remaining, length), (True, owed, length, remaining - 1), 0.0)
        elif length:
            yield Move(self._walk(0, length), (True, owed - 1 if size else 1, 0, 0), 0.0)
        elif owed and (walking or size in (None, owed)):
            for length in range(self.corridor.low, self.corridor.high + 1):
                yield Move(self._walk(length, length), (True, owed, length, length - 1), 0.0)

    def show_item(self, item: float) -> str:
        return {1.0: "R", self._left: "L"}.get(item) or super().show_item(item)
