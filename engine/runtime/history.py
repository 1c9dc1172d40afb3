"""One memory through one episode: what it held after any step, and what each step changed."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from memgp.tasks.episode import Floats

from ..memories.memory import Item, Memory, Store

# The store is copied this many times in an episode at most, so that a jump replays only a stretch.
_MOST_COPIES, _LEAST_STRETCH = 64, 128
# So many stores of recent steps are kept, as a stepper asks for the same few again and again.
_MOST_RECENT = 4


class Change(NamedTuple):
    written: list[Item]
    removed: list[Item]


class Loss(NamedTuple):
    """An item that a step pushed out for want of room."""

    step: int
    item: Item


class Course(NamedTuple):
    """The size after each step, the steps that changed it, and the items lost."""

    sizes: list[int]
    resized: list[int]
    losses: list[Loss]


# Does to a store what one step did, and gives the items that this pushed out.
Replay = Callable[[Store, int], list[Item]]


def replay_of_roles(values: Floats, present: list[bool], offered: Floats) -> Replay:
    """For a memory that roles drive. `values` has a row for each step and a column for each role."""

    def replay(store: Store, step: int) -> list[Item]:
        given = [value if is_there else None for value, is_there in zip(values[step].tolist(), present, strict=True)]
        store.update(given, step, float(offered[step]))
        return []

    return replay


class History:
    """Step -1 is the start."""

    def __init__(self, memory: Memory, steps: int, replay: Replay) -> None:
        self.memory, self._steps, self._replay = memory, steps, replay
        self._stretch = max(_LEAST_STRETCH, steps // _MOST_COPIES)
        # Both by the number of steps done.
        self._copies = {0: memory.new_store()}
        self._recent: dict[int, Store] = {}
        # A store a little before the last jump, from which going back step by step is short too.
        self._foothold = 0, self._copies[0]

    def after(self, step: int) -> Store:
        """The store after that step. It is shared: do not update it."""
        wanted = step + 1
        store = self._recent.pop(wanted, None)
        self._recent[wanted] = self._replayed(wanted) if store is None else store
        if len(self._recent) > _MOST_RECENT:
            del self._recent[next(iter(self._recent))]
        return self._recent[wanted]

    def _replayed(self, wanted: int) -> Store:
        known = dict([*self._copies.items(), *self._recent.items(), self._foothold])
        start = max(done for done in known if done <= wanted)
        store = known[start].copy()
        for step in range(start, wanted):
            if step == wanted - _LEAST_STRETCH:
                self._foothold = step, store.copy()
            self._take(store, step)
        return store

    def _take(self, store: Store, step: int) -> list[Item]:
        lost = self._replay(store, step)
        store.lost = lost[0] if lost else None
        if (step + 1) % self._stretch == 0 and step + 1 not in self._copies:
            self._copies[step + 1] = store.copy()
        return lost

    def items(self, step: int) -> list[Item]:
        return self.after(step).items()

    def change(self, step: int) -> Change:
        before, after = self.items(step - 1), self.items(step)
        kept = {item.origin for item in after}
        written = [item for item in after if item.written == step]
        return Change(written, [item for item in before if item.origin not in kept])

    @cached_property
    def course(self) -> Course:
        store, course = self.memory.new_store(), Course([], [], [])
        for step in range(self._steps):
            size = len(store)
            course.losses.extend(Loss(step, item) for item in self._take(store, step))
            course.sizes.append(len(store))
            if len(store) != size:
                course.resized.append(step)
        return course

    @property
    def sizes(self) -> list[int]:
        """How many items it holds after each step."""
        return self.course.sizes
