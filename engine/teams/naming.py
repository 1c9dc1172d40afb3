"""A team's memories, with their roles and the words that they add to its trees."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from ..formulas.expr import FUNCTIONS, Function
from ..formulas.vocabulary import Vocabulary
from ..functions.builtin import MOD
from ..memories import CHOOSABLE_KINDS, Choosable
from ..memories.table import TableMemory
from ..runtime.rule_program import LOOK_UP

MAX_TEAM_MEMORIES = 4
# The functions that every team may use, whatever its memories.
TEAM_FUNCTIONS = FUNCTIONS | {"mod": Function(MOD, (float, float), float)}


class Form(NamedTuple):
    """What format 2 says of a kind: its roles, its look-up, and its gene, a whole number up to `most`."""

    role_parts: tuple[str, ...]
    function: str = ""
    gene: str = ""
    most: int = 0


_PILE = ("item", "push", "pop")
FORMS = {
    "register": Form(("",), gene="modulus", most=1_000_000),
    "stack": Form(_PILE),
    "queue": Form(_PILE, gene="capacity", most=1_000_000),
    "heap": Form(_PILE),
    "table": Form(("key", "value", "write"), "get", "adding", 1),
    "associative": Form(("item", "write"), "nearest"),
}


@dataclass(frozen=True)
class _AddingTable(TableMemory):
    @property
    def noun(self) -> str:
        return "adding table"


@dataclass(frozen=True)
class TeamMemory:
    name: str
    kind: str
    gene: int = 0

    @property
    def form(self) -> Form:
        return FORMS[self.kind]

    @property
    def adds(self) -> bool:
        return self.form.gene == "adding" and self.gene > 0

    @property
    def memory(self) -> Choosable:
        if self.adds:
            return _AddingTable(self.name)
        return CHOOSABLE_KINDS[self.kind](self.name, **({self.form.gene: self.gene} if self.gene else {}))

    @property
    def plain(self) -> Choosable:
        """As rules have it, where it is a rule that adds to a table."""
        return TableMemory(self.name) if self.adds else self.memory

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(f"{self.name}.{part}" if part else self.name for part in self.form.role_parts)

    @property
    def look_up(self) -> str:
        """The infix spelling of its function, such as `table.get`, or nothing."""
        return f"{self.name}.{self.form.function}" if self.form.function else ""

    @property
    def gene_name(self) -> str:
        """Such as `queue.capacity`."""
        return f"{self.name}.{self.form.gene}"

    @property
    def words(self) -> list[str]:
        """The names by which trees read it."""
        return [deap_name(spelling) for spelling in (*self.memory.shows, self.look_up) if spelling]


def deap_name(spelling: str) -> str:
    return spelling.replace(".", "_")


def vocabulary(inputs: Sequence[str], memories: Sequence[TeamMemory]) -> Vocabulary:
    functions, calls = dict(TEAM_FUNCTIONS), {}
    leaves = {deap_name(spelling): spelling for each in memories for spelling in each.memory.shows}
    for number, memory in enumerate(memories):
        if memory.look_up:
            calls[deap_name(memory.look_up)] = memory.look_up
            functions[deap_name(memory.look_up)] = Function(LOOK_UP, (float,), float, float(number))
    return Vocabulary(tuple(inputs), functions, leaves, calls, typed=False)


def clashes(memory: TeamMemory, taken: Iterable[str]) -> bool:
    return not {memory.name, *memory.words}.isdisjoint(map(deap_name, taken))


def new_memory(kind: str, gene: int, inputs: Sequence[str], others: Sequence[TeamMemory]) -> TeamMemory:
    """A memory with the first name of `queue`, `queue2`, ... that no input and no other memory has."""
    taken = [*inputs, *(other.name for other in others)]
    candidates = (TeamMemory(kind if number == 1 else f"{kind}{number}", kind, gene) for number in count(1))
    return next(memory for memory in candidates if not clashes(memory, taken))
