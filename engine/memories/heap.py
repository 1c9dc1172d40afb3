"""A heap: the least item leaves first."""

import heapq
import math
from dataclasses import dataclass

from memgp.tasks.episode import Floats

from .choosable import HEADER, Compiled, Start
from .memory import Item, Store
from .pile import Pile, PileStore


def _sink(cells: Floats, root: int, size: int, item: float) -> None:
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size:
            child += cells[root + child + 1] < cells[root + child]
        if item <= cells[root + child]:
            break
        cells[root + place] = cells[root + child]
        place = child
    cells[root + place] = item


def _rise(cells: Floats, root: int, place: int, item: float) -> None:
    while place > 0 and item < cells[root + ((place - 1) >> 1)]:
        cells[root + place] = cells[root + ((place - 1) >> 1)]
        place = (place - 1) >> 1
    cells[root + place] = item


def _update(cells: Floats, at: int, room: int, gene: int, item: float, push: float, pop: float) -> tuple[float, float]:
    size, root = int(cells[at]), at + HEADER
    if pop != 0 and size > 0:
        size -= 1
        _sink(cells, root, size, cells[root + size])
    if push != 0 and size < room:
        _rise(cells, root, size, math.inf if math.isnan(item) else item)
        size += 1
    cells[at] = size
    return (cells[root] if size else 0.0), float(size)


@dataclass(frozen=True)
class Heap(Pile):
    """A NaN is stored as inf, so that it has a place in the order. When the heap is full, a push does nothing."""

    kind = "heap"
    end_names = ("top", "")
    compiled = Compiled(_update, helpers=(_sink, _rise))
    odds = 1
    starts = ((*Pile.starts[0], Start.NEGATED, Start.NEGATED), *Pile.starts[1:])
    simpler = ("register", "stack", "queue")
    source = """class Heap:
    limit = 1_000_000

    def __init__(self):
        self.items = []

    def shown(self):
        return [self.items[0] if self.items else 0.0, float(len(self.items))]

    def update(self, item, push, pop):
        import heapq

        if pop and self.items:
            heapq.heappop(self.items)
        if push and len(self.items) < self.limit:
            heapq.heappush(self.items, math.inf if math.isnan(item) else item)"""

    def new_store(self) -> Store:
        return HeapStore(self.limit)


class HeapStore(PileStore):
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._items: list[Item] = []

    def push(self, item: Item) -> None:
        if len(self._items) < self._limit:
            heapq.heappush(self._items, Item(math.inf, item.written) if math.isnan(item.value) else item)

    def pop(self) -> None:
        heapq.heappop(self._items)

    def item_shown(self) -> Item | None:
        return self._items[0] if self._items else None

    def items(self) -> list[Item]:
        """Least first."""
        return sorted(self._items)

    def __len__(self) -> int:
        return len(self._items)
