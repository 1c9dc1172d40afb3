"""What every kind of memory is. A kind's module holds all that is known about it."""

from collections.abc import Hashable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

# What a step gives each role of a memory. None stands for a role that the agent lacks.
RoleValues = Sequence[float | None]
NEVER = -1


class Item(NamedTuple):
    """Something that a memory holds, with the step that wrote it, or NEVER. Only a table's items have keys."""

    value: float
    written: int
    key: float | None = None


class Store:
    """A memory at work, in plain Python: the rule that its compiled step and its exported source are held to."""

    # The item that the last step pushed out for want of room, if there was one.
    lost: Item | None = None

    def shown(self) -> tuple[float, ...]:
        """What the agent reads, one value for each name in `Memory.shows`."""
        raise NotImplementedError

    def look_up(self, cue: float) -> float:
        """What the kind's `function` gives."""
        item = self.item_found(cue)
        return item.value if item else 0.0

    def item_shown(self) -> Item | None:
        """The item whose value it shows, if there is one."""
        return None

    def item_behind(self, shown: int) -> Item | None:
        """The item behind that one of the `shown` values, if there is one."""
        return self.item_shown() if shown == 0 else None

    def item_found(self, cue: float) -> Item | None:
        """The item that a look-up reads, if there is one."""
        return None

    def update(self, values: RoleValues, step: int, offered: float) -> None:
        """Take one step. `offered` is the step's item, which only the thesis's list stores."""
        raise NotImplementedError

    def items(self) -> list[Item]:
        """All that it holds, in the order in which people see it."""
        raise NotImplementedError

    def __len__(self) -> int:
        raise NotImplementedError

    def frozen(self) -> Hashable:
        """Its contents, without the steps that wrote them. Stores of one memory with equal contents act alike."""
        # As text, NaN equals itself. No op tells -0 from 0.
        return tuple([(item.key, (item.value + 0.0).hex()) for item in self.items()])

    def copy(self) -> Self:
        twin = copy(self)
        vars(twin).update({name: copy(value) for name, value in vars(self).items()})
        return twin


@dataclass(frozen=True)
class Memory:
    """One memory of an agent. It holds no items: `new_store` gives the place for those."""

    kind: ClassVar[str]
    # Whether its roles are bids for an action, and the answer comes from it and not from an output.
    acts: ClassVar[bool] = False
    # The name of the function by which trees look into it, if it has one.
    function: ClassVar[str] = ""
    # What an exported champion defines for it, in Python that needs only `math` imported. A state needs nothing.
    source: ClassVar[str] = ""
    # Whether it always holds exactly one value.
    single: ClassVar[bool] = False
    # What the first and the last of its store's `items` are called, where they have a name.
    end_names: ClassVar[tuple[str, str]] = ("", "")

    name: str

    @property
    def roles(self) -> tuple[str, ...]:
        """The names of the values that drive it. A team has a tree for each."""
        raise NotImplementedError

    @property
    def shows(self) -> tuple[str, ...]:
        """The names of the values that the agent reads from it."""
        raise NotImplementedError

    @property
    def summary(self) -> str:
        """Its kind and its gene in words, such as `queue of capacity 3`."""
        return self.kind

    def new_store(self) -> Store:
        raise NotImplementedError
