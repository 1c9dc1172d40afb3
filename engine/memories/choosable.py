"""What a memory that rules drive has besides: its operations, and what a program may state about it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from .memory import Memory

MAX_MEMORIES, MAX_ITEMS, MAX_MODULUS = 12, 1_000_000, 1_000_000
# No kind shows more values.
MOST_SHOWN = 2


@dataclass(frozen=True)
class Choosable(Memory):
    """With a `modulus`, each value that is written is made whole and wrapped. 0 stands for none, as for `capacity`."""

    # The names of its operations, empty where it has none: what it shows; a write of a value, or of a key and a
    # value; a take, which removes the first thing that it shows and gives that; and a look-up by a cue.
    shown_parts: ClassVar[tuple[str, ...]] = ()
    writes: ClassVar[str] = ""
    is_keyed: ClassVar[bool] = False
    takes: ClassVar[str] = ""
    looks_up: ClassVar[str] = ""
    # If not, a name that is written to it or looked up in it reads 0.
    holds_names: ClassVar[bool] = True
    # Whether it orders or matches its values, so that more of them matters than what is read back.
    compares_values: ClassVar[bool] = False
    has_capacity: ClassVar[bool] = False
    # The plain functions that its operations call.
    helpers: ClassVar[tuple[Callable[..., Any], ...]] = ()

    # How often the search draws this kind against the others, and the share of its restarts that may use it.
    odds: ClassVar[int] = 1
    share_of_restarts: ClassVar[float] = 0.15
    # The kinds that may do its work more simply, simplest first.
    simpler: ClassVar[tuple[str, ...]] = ()

    modulus: int = 0
    capacity: int = 0
    start: float = 0.0

    @property
    def shows(self) -> tuple[str, ...]:
        return tuple(f"{self.name}.{part}" if part else self.name for part in self.shown_parts)

    @property
    def limit(self) -> int:
        """The most items that it holds."""
        return self.capacity or MAX_ITEMS

    @property
    def constructor(self) -> str:
        """The Python that makes an empty one, after its `source`."""
        raise NotImplementedError

    @property
    def noun(self) -> str:
        return self.kind

    @property
    def summary(self) -> str:
        capacity = f" of capacity {self.capacity}" if self.capacity else ""
        modulus = f" modulo {self.modulus}" if self.modulus else ""
        return self.noun + capacity + modulus

    @property
    def bounded(self) -> bool:
        """Whether its states are finitely many, whatever is written to it."""
        return bool(self.modulus) and (self.single or bool(self.capacity))
