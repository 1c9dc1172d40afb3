"""A table."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from ..functions.numbers import floor, is_name, whole
from .container import ContainerMemory, Entry
from .memory import key_of


class Table:
    """A value for each key, and 0 for a new one. A key is a name, or is made whole. A full one takes no new key."""

    def __init__(self, limit: int = 1_000_000) -> None:
        self.items: dict[float, float] = {}
        self.limit = limit

    def __getitem__(self, key: float) -> float:
        return self.items.get(key if is_name(key) else whole(key), 0.0)

    def __setitem__(self, key: float, value: float) -> None:
        key = key if is_name(key) else whole(key)
        if len(self.items) < self.limit or key in self.items:
            self.items[key] = value


@dataclass(frozen=True)
class TableMemory(ContainerMemory):
    kind = "table"
    container = Table
    helpers = (floor, whole, is_name)
    writes = "__setitem__"
    is_keyed = True
    looks_up = "__getitem__"
    odds = 2
    share_of_restarts = 0.25
    simpler = ("register",)

    def state_key(self, container: Table) -> Hashable:
        keys = sorted(container.items)
        return tuple(keys), key_of([container.items[key] for key in keys])

    def entries(self, container: Table) -> Iterable[Entry]:
        return sorted(container.items.items())
