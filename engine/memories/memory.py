"""What every kind of memory is. A kind's module holds all that is known about it."""

from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

# What a step gives each role of a memory. None stands for a role that the agent lacks.
RoleValues = Sequence[float | None]
NEVER = -1


class Item(NamedTuple):
    """Something that a memory holds, with the step and the rule that wrote it, or NEVER. Only a table's have keys."""

    value: float
    written: int
    key: float | None = None
    rule: int = NEVER

    @property
    def origin(self) -> tuple[int, int]:
        """A rule writes at most one item on a step, so this tells the items of a memory apart."""
        return self.written, self.rule


class Store:
    """A memory at work, in plain Python.

    Roles drive the papers' memories, through `update`. Rules drive the others, through `write` and `take`.
    """

    # The item that the last write pushed out for want of room, if there was one.
    lost: Item | None = None

    def shown(self) -> tuple[float, ...]:
        """What the agent reads, one value for each name in `Memory.shows`."""
        raise NotImplementedError

    def item_behind(self, shown: int) -> Item | None:
        """The item behind that one of the `shown` values, if there is one."""
        raise NotImplementedError

    def item_found(self, cue: float) -> Item | None:
        """The item that a look-up reads, if there is one."""
        raise NotImplementedError

    def look_up(self, cue: float) -> float:
        raise NotImplementedError

    def update(self, values: RoleValues, step: int, offered: float) -> None:
        """Take one step. `offered` is the step's item, which only the thesis's list stores."""
        raise NotImplementedError

    def write(self, step: int, rule: int, *operands: float) -> None:
        raise NotImplementedError

    def take(self) -> float:
        raise NotImplementedError

    def items(self) -> list[Item]:
        """All that it holds, in the order in which people see it."""
        raise NotImplementedError

    def __len__(self) -> int:
        raise NotImplementedError

    def state_key(self) -> Hashable:
        """What tells its states apart: two stores of one memory with equal keys act alike from here on."""
        raise NotImplementedError

    def copy(self) -> Self:
        twin = copy(self)
        vars(twin).update({name: copy(value) for name, value in vars(self).items()})
        return twin


def key_of(values: Iterable[float]) -> Hashable:
    """The values in a form in which NaN equals itself. No function tells -0 from 0, and nor does this."""
    return tuple([value if value == value else None for value in values])


@dataclass(frozen=True)
class Memory:
    """One memory of an agent. It holds no items: `new_store` gives the place for those."""

    kind: ClassVar[str]
    # Whether its roles are bids for an action, and the answer comes from it and not from an output.
    acts: ClassVar[bool] = False
    # Whether it always holds exactly one value.
    single: ClassVar[bool] = False
    # What the first and the last of its store's `items` are called, where they have a name.
    end_names: ClassVar[tuple[str, str]] = ("", "")

    name: str

    @property
    def roles(self) -> tuple[str, ...]:
        """The names of the values that drive it. A memory that rules drive has none."""
        return ()

    @property
    def shows(self) -> tuple[str, ...]:
        """The names of the values that the agent reads from it."""
        raise NotImplementedError

    @property
    def summary(self) -> str:
        """Its kind in words, such as `queue of capacity 3`."""
        return self.kind

    @property
    def source(self) -> str:
        """What an exported champion defines for it, in Python that needs only the standard library."""
        return ""

    def new_store(self) -> Store:
        raise NotImplementedError
