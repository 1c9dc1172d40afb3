"""What a stack, a queue and a heap share: items go in, and one of them is the next to leave."""

from dataclasses import dataclass
from typing import ClassVar

from .choosable import Choosable, Start, numbers
from .memory import Item, RoleValues, Store


@dataclass(frozen=True)
class Pile(Choosable):
    """A step pops, then pushes. `top` is the next to leave, or 0. A pop from an empty one does nothing."""

    role_parts = ("item", "push", "pop")
    shown_parts = ("top", "size")
    starts: ClassVar[tuple[tuple[Start, ...], ...]] = (
        (Start.INPUT, Start.INPUT, Start.INPUT, Start.INPUT, Start.DELAYED, Start.ANY),
        (Start.ALWAYS, Start.UNLESS_NEXT, Start.CONDITION, Start.SWITCH, Start.ANY),
        (Start.CONDITION, Start.CONDITION, Start.CONDITION, Start.SWITCH, Start.ANY),
    )
    simpler: ClassVar[tuple[str, ...]] = ("register",)


class PileStore(Store):
    def push(self, item: Item) -> None:
        raise NotImplementedError

    def pop(self) -> None:
        raise NotImplementedError

    def shown(self) -> tuple[float, ...]:
        top = self.item_shown()
        return (top.value if top else 0.0), float(len(self))

    def update(self, values: RoleValues, step: int, offered: float) -> None:
        item, push, pop = numbers(values)
        if pop != 0 and len(self):
            self.pop()
        if push != 0:
            self.push(Item(item, step))
