"""What a memory that evolution can choose has besides: a gene, a compiled step, and hints for the search."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, ClassVar, NamedTuple

from memgp.tasks.episode import Floats

from .memory import Memory, RoleValues

MAX_MEMORIES, MAX_ITEMS = 4, 1_000_000
# No kind has more roles, or shows more values.
MOST_ROLES, MOST_SHOWN = 3, 2
# The cells that a compiled memory has for its counts, before those for its items.
HEADER = 2


class Gene(NamedTuple):
    """A whole number from 0 to `most`, where 0 is the plain form. The search draws it from `tried`."""

    name: str = ""
    most: int = 0
    tried: tuple[int, ...] = (0,)


class Start(IntEnum):
    """A common first tree for a role."""

    ANY = 0
    INPUT = 1
    ALWAYS = 2
    CONDITION = 3
    # `not` of the next role's tree.
    UNLESS_NEXT = 4
    # A function of what this memory shows.
    FROM_ITSELF = 5
    # What it shows, plus an input or a condition.
    SUMMING = 6
    # Something new when a condition holds, and else what it shows.
    HOLDING = 7
    # `not` of what it shows: 1 on every second step.
    FLIPPING = 8
    # 1 from when a condition has held.
    LATCHING = 9
    # These two bring a further memory of one value: an input as it was a step ago, or a flip or a latch.
    DELAYED = 10
    SWITCH = 11
    # An input, negated on its way in and again on its way out. That turns an order round.
    NEGATED = 12


def clear_header(cells: Floats, at: int, room: int) -> None:
    cells[at] = cells[at + 1] = 0.0


def find_nothing(cells: Floats, at: int, room: int, cue: float) -> float:
    return 0.0


class Compiled(NamedTuple):
    """A kind's step, as plain functions that the kernels compile.

    A memory that is full at `room` items owns `HEADER + cells_per_item * room` cells, from `cells[at]` on.
    `update(cells, at, room, gene, a, b, c)` takes its roles' values and gives the two values that it then shows.
    A cleared memory shows zeros. `helpers` are the functions that the others call, besides those of `whole.py`.
    """

    update: Callable[[Floats, int, int, int, float, float, float], tuple[float, float]]
    look_up: Callable[[Floats, int, int, float], float] = find_nothing
    clear: Callable[[Floats, int, int], None] = clear_header
    cells_per_item: int = 1
    helpers: tuple[Callable[..., Any], ...] = ()


@dataclass(frozen=True)
class Choosable(Memory):
    """Its roles and what it shows are named `name.part`, or just `name` where the part is empty."""

    role_parts: ClassVar[tuple[str, ...]]
    shown_parts: ClassVar[tuple[str, ...]] = ()
    gene_rule: ClassVar[Gene] = Gene()
    compiled: ClassVar[Compiled]
    # For each role, the forms in which the search starts it, each as likely.
    starts: ClassVar[tuple[tuple[Start, ...], ...]]
    # How often the search draws this kind, against the others.
    odds: ClassVar[int] = 2
    # The kinds that may do its work more simply, simplest first.
    simpler: ClassVar[tuple[str, ...]] = ()
    limit: ClassVar[int] = MAX_ITEMS

    gene: int = 0

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(self._named(part) for part in self.role_parts)

    @property
    def shows(self) -> tuple[str, ...]:
        return tuple(self._named(part) for part in self.shown_parts)

    def _named(self, part: str) -> str:
        return f"{self.name}.{part}" if part else self.name

    @property
    def constructor(self) -> str:
        """The Python expression that makes one from `source`, a class with `shown()` and `update(...)`."""
        gene = f"{self.gene_rule.name}={self.gene}" if self.gene else ""
        return f"{self.kind.capitalize()}({gene})"

    @property
    def bounded(self) -> bool:
        """Whether its states are finitely many, whatever its trees give it."""
        return False


def numbers(values: RoleValues) -> list[float]:
    """A role that the agent lacks is 0."""
    return [0.0 if value is None else value for value in values]
