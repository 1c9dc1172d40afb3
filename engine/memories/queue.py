"""A queue: first in, first out. With a capacity, it is a delay line."""

from collections import deque
from dataclasses import dataclass

from memgp.tasks.episode import Floats

from .choosable import HEADER, MAX_ITEMS, Compiled, Gene
from .memory import Item, RoleValues, Store
from .pile import Pile, PileStore


def _update(
    cells: Floats, at: int, room: int, capacity: int, item: float, push: float, pop: float
) -> tuple[float, float]:
    """The items lie in a ring of `room` cells."""
    size, head = int(cells[at]), int(cells[at + 1])
    most = min(capacity, room) if capacity else room
    leaves = ((pop != 0) & (size > 0)) | ((push != 0) & (size == most))
    size, head = size - leaves, head + leaves
    head = 0 if head == room else head
    if size < room:
        tail = head + size
        cells[at + HEADER + (tail - room if tail >= room else tail)] = item
        size += push != 0
    cells[at], cells[at + 1] = size, head
    top = cells[at + HEADER + head]
    return (top if size else 0.0), float(size)


@dataclass(frozen=True)
class Queue(Pile):
    """When it is full or at its capacity, a push drops the oldest item."""

    kind = "queue"
    end_names = ("top", "")
    gene_rule = Gene("capacity", MAX_ITEMS, (0,) * 16 + (1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 12, 16, 24, 32, 48, 64))
    compiled = Compiled(_update)
    source = """class Queue:
    limit = 1_000_000

    def __init__(self, capacity=0):
        from collections import deque

        self.items = deque(maxlen=min(capacity or self.limit, self.limit))

    def shown(self):
        return [self.items[0] if self.items else 0.0, float(len(self.items))]

    def update(self, item, push, pop):
        if pop and self.items:
            self.items.popleft()
        if push:
            self.items.append(item)"""

    @property
    def summary(self) -> str:
        return f"queue of capacity {self.gene}" if self.gene else self.kind

    def new_store(self) -> Store:
        return QueueStore(min(self.gene or self.limit, self.limit))


class QueueStore(PileStore):
    def __init__(self, capacity: int) -> None:
        self._items: deque[Item] = deque(maxlen=capacity)

    def update(self, values: RoleValues, step: int, offered: float) -> None:
        self.lost = None
        super().update(values, step, offered)

    def push(self, item: Item) -> None:
        if len(self._items) == self._items.maxlen:
            self.lost = self._items[0]
        self._items.append(item)

    def pop(self) -> None:
        self._items.popleft()

    def item_shown(self) -> Item | None:
        return self._items[0] if self._items else None

    def items(self) -> list[Item]:
        """Oldest first."""
        return list(self._items)

    def __len__(self) -> int:
        return len(self._items)
