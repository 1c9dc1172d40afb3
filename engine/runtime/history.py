"""One memory through one episode: what it held after any step, and what each step changed."""

from functools import cached_property
from typing import NamedTuple

from memgp.tasks.episode import Floats

from ..memories.memory import Item, Memory, Store

# The store is copied this many times in an episode at most, so that going back replays only a stretch.
_MOST_COPIES, _LEAST_STRETCH = 64, 128


class Change(NamedTuple):
    written: list[Item]
    removed: list[Item]


class History:
    """`values` has a row for each step and a column for each role. Step -1 is the start."""

    def __init__(self, memory: Memory, values: Floats, present: list[bool], offered: Floats) -> None:
        self.memory = memory
        self._values, self._present, self._offered = values, present, offered
        self._stretch = max(_LEAST_STRETCH, len(values) // _MOST_COPIES)
        self._copies = [memory.new_store()]
        self._store, self._steps_done = memory.new_store(), 0

    def after(self, step: int) -> Store:
        """The store after that step. It is valid until the next call."""
        wanted = step + 1
        nearest = min(wanted // self._stretch, len(self._copies) - 1)
        if not nearest * self._stretch <= self._steps_done <= wanted:
            self._store, self._steps_done = self._copies[nearest].copy(), nearest * self._stretch
        while self._steps_done < wanted:
            self._replay_one()
        return self._store

    def _replay_one(self) -> None:
        step = self._steps_done
        values = self._values[step].tolist()
        if not all(self._present):
            values = [value if present else None for value, present in zip(values, self._present, strict=True)]
        self._store.update(values, step, float(self._offered[step]))
        self._steps_done += 1
        if self._steps_done == len(self._copies) * self._stretch:
            self._copies.append(self._store.copy())

    def items(self, step: int) -> list[Item]:
        return self.after(step).items()

    def change(self, step: int) -> Change:
        before, after = self.items(step - 1), self.items(step)
        # A step writes at most one item to a memory, so the step names the item.
        kept = {item.written for item in after}
        written = [item for item in after if item.written == step]
        return Change(written, [item for item in before if item.written not in kept])

    @cached_property
    def sizes(self) -> list[int]:
        """How many items it holds after each step."""
        return [len(self.after(step)) for step in range(len(self._values))]
