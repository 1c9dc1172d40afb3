"""The names of a team's memories, and the words that they add to its trees."""

from collections.abc import Iterable, Sequence
from itertools import count

from ..formulas.expr import FUNCTIONS, Function
from ..formulas.vocabulary import Vocabulary
from ..memories import Choosable
from ..runtime import program as ops

# The functions that every team may use, whatever its memories.
TEAM_FUNCTIONS = FUNCTIONS | {"mod": Function(ops.MOD, (float, float), float)}


def deap_name(spelling: str) -> str:
    return spelling.replace(".", "_")


def look_up_of(memory: Choosable) -> str:
    """The infix spelling of its function, such as `table.get`, or nothing."""
    return f"{memory.name}.{memory.function}" if memory.function else ""


def gene_name(memory: Choosable) -> str:
    """Such as `queue.capacity`."""
    return f"{memory.name}.{memory.gene_rule.name}"


def words_of(memory: Choosable) -> list[str]:
    """The names by which trees read it."""
    return [deap_name(spelling) for spelling in (*memory.shows, look_up_of(memory)) if spelling]


def vocabulary(inputs: Sequence[str], memories: Sequence[Choosable]) -> Vocabulary:
    functions, calls = dict(TEAM_FUNCTIONS), {}
    leaves = {deap_name(spelling): spelling for memory in memories for spelling in memory.shows}
    for number, memory in enumerate(memories):
        if spelling := look_up_of(memory):
            calls[deap_name(spelling)] = spelling
            functions[deap_name(spelling)] = Function(ops.LOOK_UP, (float,), float, float(number))
    return Vocabulary(tuple(inputs), functions, leaves, calls, typed=False)


def clashes(memory: Choosable, taken: Iterable[str]) -> bool:
    return not {memory.name, *words_of(memory)}.isdisjoint(map(deap_name, taken))


def new_memory(kind: type[Choosable], gene: int, inputs: Sequence[str], others: Sequence[Choosable]) -> Choosable:
    """A memory with the first name of `queue`, `queue2`, ... that no input and no other memory has."""
    taken = [*inputs, *(other.name for other in others)]
    candidates = (kind(kind.kind if number == 1 else f"{kind.kind}{number}", gene) for number in count(1))
    return next(memory for memory in candidates if not clashes(memory, taken))
