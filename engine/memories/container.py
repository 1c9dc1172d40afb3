"""A memory that holds many items. Its step is written once, as a small class on a list, a deque or a dict.

That class runs as it is in plain Python, the kernels compile its methods, and the Python export carries its source.
So a method uses only `self.items`, `self.limit`, its arguments and the kind's `helpers`, and no other method.
"""

import inspect
from collections import deque
from collections.abc import Hashable, Iterable
from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from .choosable import Choosable
from .memory import NEVER, Item, Store

# A key, or None, and a value.
Entry = tuple[float | None, float]


@dataclass(frozen=True)
class ContainerMemory(Choosable):
    # The class with its operations. It is made with the most items that it may hold.
    container: ClassVar[type]

    def state_key(self, container: Any) -> Hashable:
        """What tells the container's states apart."""
        raise NotImplementedError

    def entries(self, container: Any) -> Iterable[Entry]:
        """What it holds, in the order in which people see it."""
        return [(None, value) for value in container.items]

    @property
    def source(self) -> str:
        return inspect.getsource(self.container).strip()

    @property
    def constructor(self) -> str:
        return f"{self.container.__name__}({self.capacity or ''})"

    def new_store(self) -> Store:
        return ContainerStore(self)


class _Stamped(float):
    """A value that knows the step and the rule that wrote it, wherever the container moves it."""

    __slots__ = ("origin",)
    origin: tuple[int, int]


class _Stamping:
    """Goes before a container's list, deque or dict, and stamps each new value with `origin`."""

    origin = (NEVER, NEVER)
    dropped: float | None = None

    def _stamped(self, value: float) -> float:
        if type(value) is _Stamped:
            return value
        stamped = _Stamped(value)
        stamped.origin = self.origin
        return stamped

    def append(self, value: float) -> None:
        super().append(self._stamped(value))  # type: ignore[misc]

    def __setitem__(self, place: Any, value: float) -> None:
        super().__setitem__(place, self._stamped(value))  # type: ignore[misc]

    def popleft(self) -> Any:
        self.dropped = super().popleft()  # type: ignore[misc]
        return self.dropped


_STAMPING = {plain: type(plain.__name__, (_Stamping, plain), {}) for plain in (list, deque, dict)}


def _item(value: float | None, key: float | None = None) -> Item | None:
    if not isinstance(value, _Stamped):
        return None
    step, rule = value.origin
    return Item(float(value), step, key, rule)


class ContainerStore(Store):
    def __init__(self, memory: ContainerMemory) -> None:
        self._memory, self._container = memory, memory.container(memory.limit)
        self._container.items = _STAMPING[type(self._container.items)]()

    def shown(self) -> tuple[float, ...]:
        return tuple([float(getattr(self._container, part)) for part in self._memory.shown_parts])

    def item_behind(self, shown: int) -> Item | None:
        return _item(getattr(self._container, self._memory.shown_parts[shown]))

    def look_up(self, cue: float) -> float:
        return float(getattr(self._container, self._memory.looks_up)(cue))

    def item_found(self, cue: float) -> Item | None:
        found = getattr(self._container, self._memory.looks_up)(cue)
        return next((_item(value, key) for key, value in self._memory.entries(self._container) if value is found), None)

    def write(self, step: int, rule: int, *operands: float) -> None:
        items = self._container.items
        items.origin, items.dropped = (step, rule), None
        getattr(self._container, self._memory.writes)(*operands)
        self.lost = _item(items.dropped)

    def take(self) -> float:
        return float(getattr(self._container, self._memory.takes)())

    def items(self) -> list[Item]:
        return [item for key, value in self._memory.entries(self._container) if (item := _item(value, key))]

    def __len__(self) -> int:
        return len(self._container.items)

    def state_key(self) -> Hashable:
        return self._memory.state_key(self._container)

    def copy(self) -> Self:
        twin, items = copy(self), self._container.items
        twin._container = self._memory.container(self._container.limit)
        twin._container.items = type(items)(items)
        return twin
