"""A value that is carried to the next step: a team's state, a neuron's delay, a linear program's register."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar, Self

from .memory import NEVER, Item, Memory, RoleValues, Store, key_of


@dataclass(frozen=True)
class State(Memory):
    """It starts at 0, and takes the value of its one role. So its compiled step is a copy, within the kernel."""

    kind: ClassVar[str] = "state"
    single: ClassVar[bool] = True

    @property
    def roles(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def shows(self) -> tuple[str, ...]:
        return (self.name,)

    def new_store(self) -> Store:
        return StateStore()


class StateStore(Store):
    def __init__(self, start: float = 0.0) -> None:
        self._held = Item(start, NEVER)

    def shown(self) -> tuple[float, ...]:
        return (self._held.value,)

    def item_behind(self, shown: int) -> Item | None:
        return self._held

    def update(self, values: RoleValues, step: int, offered: float) -> None:
        value = 0.0 if values[0] is None else values[0]
        if value.hex() != self._held.value.hex():  # as text, NaN equals itself and -0 differs from 0
            self._held = Item(value, step)

    def write(self, step: int, rule: int, *operands: float) -> None:
        (value,), held = operands, self._held.value
        if value != held and not (math.isnan(value) and math.isnan(held)):
            self._held = Item(value, step, None, rule)

    def items(self) -> list[Item]:
        """Its value, with the step that last changed it."""
        return [self._held]

    def __len__(self) -> int:
        return 1

    def state_key(self) -> Hashable:
        return key_of([self._held.value])

    def copy(self) -> Self:
        twin = type(self)()
        twin._held = self._held
        return twin
