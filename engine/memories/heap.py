"""A heap."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from .container import ContainerMemory, Entry
from .memory import key_of


class Heap:
    """The least item leaves first. NaN is stored as inf. An empty one gives 0, and a full one takes no more."""

    def __init__(self, limit: int = 1_000_000) -> None:
        self.items: list[float] = []
        self.limit = limit

    def push(self, value: float) -> None:
        items, place = self.items, len(self.items)
        if place < self.limit:
            items.append(math.inf if math.isnan(value) else value)
            rising = items[place]
            while place > 0 and rising < items[(place - 1) >> 1]:
                items[place] = items[(place - 1) >> 1]
                place = (place - 1) >> 1
            items[place] = rising

    def pop(self) -> float:
        items = self.items
        if len(items) == 0:
            return 0.0
        least, sinking, place = items[0], items.pop(), 0
        size = len(items)
        while place < size:
            child = 2 * place + 1
            if child + 1 < size and items[child + 1] < items[child]:
                child += 1
            if child >= size or sinking <= items[child]:
                items[place] = sinking
                break
            items[place] = items[child]
            place = child
        return least

    @property
    def top(self) -> float:
        return self.items[0] if len(self.items) > 0 else 0.0

    @property
    def size(self) -> float:
        return float(len(self.items))


@dataclass(frozen=True)
class HeapMemory(ContainerMemory):
    kind = "heap"
    container = Heap
    shown_parts = ("top", "size")
    writes = "push"
    takes = "pop"
    holds_names = False
    compares_values = True
    end_names = ("top", "")
    odds = 2
    simpler = ("register", "stack", "queue")

    def state_key(self, container: Heap) -> Hashable:
        return key_of(sorted(container.items))

    def entries(self, container: Heap) -> Iterable[Entry]:
        top_first = [*container.items[:1], *sorted(container.items[1:])]
        return [(None, value) for value in top_first]
