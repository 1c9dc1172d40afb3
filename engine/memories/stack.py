"""A stack: last in, first out."""

from dataclasses import dataclass

from memgp.tasks.episode import Floats

from .choosable import HEADER, Compiled
from .memory import Item, Store
from .pile import Pile, PileStore


def _update(cells: Floats, at: int, room: int, gene: int, item: float, push: float, pop: float) -> tuple[float, float]:
    # No branch depends on the data, as those cannot be predicted. So the item is written even if it is not pushed.
    size = max(int(cells[at]) - (pop != 0), 0)
    if size < room:
        cells[at + HEADER + size] = item
        size += push != 0
    cells[at] = size
    # The header's last cell stays 0, and is the top of an empty stack.
    return cells[at + HEADER + size - 1], float(size)


@dataclass(frozen=True)
class Stack(Pile):
    """When it is full, a push does nothing."""

    kind = "stack"
    end_names = ("", "top")
    compiled = Compiled(_update)
    source = """class Stack:
    limit = 1_000_000

    def __init__(self):
        self.items = []

    def shown(self):
        return [self.items[-1] if self.items else 0.0, float(len(self.items))]

    def update(self, item, push, pop):
        if pop and self.items:
            self.items.pop()
        if push and len(self.items) < self.limit:
            self.items.append(item)"""

    def new_store(self) -> Store:
        return StackStore(self.limit)


class StackStore(PileStore):
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._items: list[Item] = []

    def push(self, item: Item) -> None:
        if len(self._items) < self._limit:
            self._items.append(item)

    def pop(self) -> None:
        self._items.pop()

    def item_shown(self) -> Item | None:
        return self._items[-1] if self._items else None

    def items(self) -> list[Item]:
        """Bottom first."""
        return list(self._items)

    def __len__(self) -> int:
        return len(self._items)
