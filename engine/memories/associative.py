"""An associative memory: it gives back the stored word that is most like a cue."""

from dataclasses import dataclass

import numpy as np

from memgp.tasks.episode import Floats

from .choosable import HEADER, Choosable, Compiled, Start, numbers
from .memory import Item, RoleValues, Store
from .whole import whole

_WORD = 2**52 - 1


def _ones(bits: int) -> int:
    """The compiler turns this into one instruction."""
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


def _nearest(cells: Floats, at: int, room: int, cue: float) -> float:
    size, word = int(cells[at]), int(whole(cue))
    # The distance is above the place in one number, so the least names the nearest, and the earliest of those.
    least = 1 << 62
    for place in range(size):
        least = min(least, _ones((int(cells[at + HEADER + place]) ^ word) & _WORD) << 32 | place)
    return cells[at + HEADER + (least & 0xFFFFFFFF)] if size else 0.0


def _update(cells: Floats, at: int, room: int, gene: int, item: float, write: float, c: float) -> tuple[float, float]:
    size, word = int(cells[at]), whole(item)
    if write != 0 and size < room:
        is_held = False
        for place in range(size):
            is_held |= cells[np.uint64(at + HEADER + place)] == word
        if not is_held:
            cells[at + HEADER + size], cells[at] = word, size + 1
    return 0.0, 0.0


@dataclass(frozen=True)
class Associative(Choosable):
    """Items and cues are made whole, and compared as words of 52 bits. A tie goes to the earliest.

    An empty one gives 0. A write does nothing when it is full, or holds the word already: a second copy would
    never be found, and would slow every search.
    """

    kind = "associative"
    function = "nearest"
    role_parts = ("item", "write")
    compiled = Compiled(_update, _nearest, helpers=(_ones,))
    starts = ((Start.INPUT, Start.INPUT, Start.ANY), (Start.ALWAYS, Start.CONDITION, Start.ANY))
    odds = 1
    simpler = ("register",)
    source = """class Associative:
    limit = 1_000_000

    def __init__(self):
        self.items = []

    def shown(self):
        return []

    def whole(self, item):
        return math.floor(item + 0.5) if abs(item) <= 1e15 else 0

    def nearest(self, cue):
        cue = self.whole(cue)
        return float(min(self.items, key=lambda word: bin((word ^ cue) % 2**52).count("1"), default=0))

    def update(self, item, write):
        if write and self.whole(item) not in self.items and len(self.items) < self.limit:
            self.items.append(self.whole(item))"""

    @property
    def summary(self) -> str:
        return "associative memory"

    def new_store(self) -> Store:
        return AssociativeStore(self.limit)


class AssociativeStore(Store):
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._items: dict[float, Item] = {}

    def shown(self) -> tuple[float, ...]:
        return ()

    def item_found(self, cue: float) -> Item | None:
        word = int(whole(cue))
        return min(self.items(), key=lambda item: ((int(item.value) ^ word) & _WORD).bit_count(), default=None)

    def update(self, values: RoleValues, step: int, offered: float) -> None:
        item, write = numbers(values)
        if write != 0 and len(self._items) < self._limit:
            self._items.setdefault(whole(item), Item(whole(item), step))

    def items(self) -> list[Item]:
        """Oldest first."""
        return list(self._items.values())

    def __len__(self) -> int:
        return len(self._items)
