"""A stack."""

from collections.abc import Hashable
from dataclasses import dataclass

from .container import ContainerMemory
from .memory import key_of


class Stack:
    """Last in, first out. An empty one gives 0, and a push onto a full one does nothing."""

    def __init__(self, limit: int = 1_000_000) -> None:
        self.items: list[float] = []
        self.limit = limit

    def push(self, value: float) -> None:
        if len(self.items) < self.limit:
            self.items.append(value)

    def pop(self) -> float:
        return self.items.pop() if len(self.items) > 0 else 0.0

    @property
    def top(self) -> float:
        return self.items[-1] if len(self.items) > 0 else 0.0

    @property
    def size(self) -> float:
        return float(len(self.items))


@dataclass(frozen=True)
class StackMemory(ContainerMemory):
    kind = "stack"
    container = Stack
    shown_parts = ("top", "size")
    writes = "push"
    takes = "pop"
    end_names = ("", "top")
    odds = 4
    share_of_restarts = 0.4
    simpler = ("register",)

    def state_key(self, container: Stack) -> Hashable:
        return key_of(container.items)
