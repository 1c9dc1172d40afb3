"""A queue. With a capacity, it is a delay line."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass

from .container import ContainerMemory
from .memory import key_of


class Queue:
    """First in, first out. An empty one gives 0, and a push onto a full one drops the oldest item."""

    def __init__(self, limit: int = 1_000_000) -> None:
        self.items: deque[float] = deque()
        self.limit = limit

    def push(self, value: float) -> None:
        if len(self.items) == self.limit:
            self.items.popleft()
        self.items.append(value)

    def pop(self) -> float:
        return self.items.popleft() if len(self.items) > 0 else 0.0

    @property
    def top(self) -> float:
        return self.items[0] if len(self.items) > 0 else 0.0

    @property
    def size(self) -> float:
        return float(len(self.items))


@dataclass(frozen=True)
class QueueMemory(ContainerMemory):
    kind = "queue"
    container = Queue
    shown_parts = ("top", "size")
    writes = "push"
    takes = "pop"
    has_capacity = True
    end_names = ("top", "")
    odds = 4
    share_of_restarts = 0.4
    simpler = ("register",)

    def state_key(self, container: Queue) -> Hashable:
        return key_of(container.items)
