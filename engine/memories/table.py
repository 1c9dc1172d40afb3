"""A table: a value for each key."""

import math
from dataclasses import dataclass

import numpy as np

from memgp.tasks.episode import Floats

from .choosable import HEADER, Choosable, Compiled, Gene, Start, numbers
from .memory import Item, RoleValues, Store
from .whole import whole

# The compiled table is a hash table with `2 * room` slots: first their keys, NaN where free, then their values.
# Multiplying by this, 2^62 over the golden ratio, spreads the keys.
_GOLDEN = 0x278DDE6E5FD29F05


def _clear(cells: Floats, at: int, room: int) -> None:
    cells[at] = 0.0
    for slot in range(2 * room):
        cells[np.uint64(at + HEADER + slot)] = math.nan


def _place_of(cells: Floats, at: int, room: int, key: float) -> int:
    """The cell that holds the key, or else the free one that would."""
    scattered = ((int(key) * _GOLDEN) >> 30) & 0xFFFFFFFF
    slot = (scattered * 2 * room) >> 32
    while abs(cells[at + HEADER + slot] - key) > 0:  # false for the key, and for NaN
        slot = slot + 1 if slot + 1 < 2 * room else 0
    return at + HEADER + slot


def _get(cells: Floats, at: int, room: int, cue: float) -> float:
    place = _place_of(cells, at, room, whole(cue))
    value: float = cells[place + 2 * room]
    return 0.0 if math.isnan(cells[place]) else value


def _update(
    cells: Floats, at: int, room: int, adding: int, key: float, value: float, write: float
) -> tuple[float, float]:
    if write != 0:
        place = _place_of(cells, at, room, whole(key))
        is_new = math.isnan(cells[place])
        if cells[at] + is_new <= room:
            before = cells[place + 2 * room]
            cells[at] += is_new
            cells[place], cells[place + 2 * room] = whole(key), before + value if adding and not is_new else value
    return 0.0, 0.0


@dataclass(frozen=True)
class Table(Choosable):
    """A key is made whole, and a new one gives 0. An adding table adds the value to what the key has.

    When it is full, it takes no new key.
    """

    kind = "table"
    function = "get"
    role_parts = ("key", "value", "write")
    gene_rule = Gene("adding", 1, (0, 1))
    compiled = Compiled(_update, _get, _clear, cells_per_item=4, helpers=(_place_of,))
    starts = (
        (Start.INPUT, Start.INPUT, Start.DELAYED, Start.ANY),
        (Start.INPUT, Start.INPUT, Start.ALWAYS, Start.ANY),
        (Start.ALWAYS, Start.CONDITION, Start.SWITCH, Start.ANY),
    )
    simpler = ("register",)
    source = """class Table:
    limit = 1_000_000

    def __init__(self, adding=0):
        self.adding, self.items = adding, {}

    def shown(self):
        return []

    def whole(self, key):
        return math.floor(key + 0.5) if abs(key) <= 1e15 else 0

    def get(self, key):
        return self.items.get(self.whole(key), 0.0)

    def update(self, key, value, write):
        key = self.whole(key)
        if write and (key in self.items or len(self.items) < self.limit):
            self.items[key] = self.items.get(key, 0.0) + value if self.adding else value"""

    @property
    def summary(self) -> str:
        return "adding table" if self.gene else self.kind

    def new_store(self) -> Store:
        return TableStore(bool(self.gene), self.limit)


class TableStore(Store):
    def __init__(self, adding: bool, limit: int) -> None:
        self._adding, self._limit = adding, limit
        self._items: dict[float, Item] = {}

    def shown(self) -> tuple[float, ...]:
        return ()

    def item_found(self, cue: float) -> Item | None:
        return self._items.get(whole(cue))

    def update(self, values: RoleValues, step: int, offered: float) -> None:
        key, value, write = numbers(values)
        key = whole(key)
        if write != 0 and (key in self._items or len(self._items) < self._limit):
            self._items[key] = Item(self.look_up(key) + value if self._adding else value, step, key)

    def items(self) -> list[Item]:
        """By key."""
        return [self._items[key] for key in sorted(self._items)]

    def __len__(self) -> int:
        return len(self._items)
