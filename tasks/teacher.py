"""The list that an agent controls."""

from collections import deque
from collections.abc import Iterable
from enum import IntEnum


class Action(IntEnum):
    """The four bids, in the order that breaks ties."""

    PUSH = 0
    POP_HEAD = 1
    NO_OP = 2
    POP_TAIL = 3


ACTIONS = tuple(action.name.lower() for action in Action)


class ListMemory:
    def __init__(self, items: Iterable[float] = ()) -> None:
        self.items = deque(items)

    def act(self, action: int, item: float) -> float | None:
        """Carry out an action, and give what it popped."""
        if action == Action.PUSH:
            self.items.append(item)
        elif self.items and action != Action.NO_OP:
            return self.items.popleft() if action == Action.POP_HEAD else self.items.pop()
        return None

    def ends(self, names: Iterable[str]) -> tuple[float, ...]:
        """The `head` or `tail` as an agent reads it: 0 when the list is empty."""
        return tuple(self.items[0 if name == "head" else -1] if self.items else 0.0 for name in names)

    def answer(self, kind: str, popped: float | None) -> float | None:
        """The answer that the list gives after an action."""
        if kind == "head_sign":
            return -1.0 if self.items and self.items[0] < 0 else 1.0
        return popped
