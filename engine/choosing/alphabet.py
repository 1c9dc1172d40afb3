"""The functions and leaves that a search builds trees from, and the way between teams and genomes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from memgp.tasks import Task
from memgp.tasks.episode import Floats, Ints

from ..formulas.expr import Expr, argument, call, constant
from ..memories import CHOOSABLE_KINDS, Choosable
from ..memories.choosable import MAX_MEMORIES, MOST_ROLES, MOST_SHOWN
from ..runtime.layout import output_roles
from ..runtime.wired import KIND_NUMBERS
from . import genome as row
from .genome import EMPTY, END, FIRST_INPUT, GENES, KINDS, LEAF, LOOK, NODES, VOID, Genome
from .naming import TEAM_FUNCTIONS, deap_name, look_up_of, new_memory
from .team import ChoosingTeam

# Each as often as it should be drawn.
FUNCTIONS = ("add", "add", "sub", "sub", "mul", "mul", "if_then_else", "if_then_else", "eq", "lt", "mod", "not_")
CONSTANTS = (0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 2.0, 3.0, -1.0)
MAX_NODES = 60
_FEW_VALUES, _COMMON_SHARE, _MOST_CONDITIONS = 16, 0.05, 64

# That an input has a value, and that another has. Most conditions say one thing twice.
Condition = tuple[tuple[int, float], tuple[int, float]]

_FUNCTION_NAMES = {function.op: name for name, function in TEAM_FUNCTIONS.items()}
_KINDS = list(CHOOSABLE_KINDS.values())


class Alphabet:
    """The leaves are the inputs, then conditions on them, then constants. A condition is one node to the search.

    `rows` are examples of the inputs. A team to be encoded needs its constants here, and `most_nodes` of room.
    Conditions and first trees use only the `allowed` functions. If the alphabet `asks_for_sign`, a new team's output
    begins with `0 <`.
    """

    def __init__(
        self,
        task: Task,
        rows: Floats,
        functions: Sequence[str] = FUNCTIONS,
        constants: Sequence[float] = CONSTANTS,
        most_nodes: int = MAX_NODES,
        *,
        allowed: Iterable[str] = TEAM_FUNCTIONS,
        asks_for_sign: bool = False,
    ) -> None:
        self.allowed = frozenset(allowed)
        self.asks_for_sign = asks_for_sign and "lt" in self.allowed
        self.task, self.functions, self.most_nodes = task, functions, most_nodes
        self.drawn_constants = [*constants, float(task.class_count)] if task.class_count else list(constants)
        self.constants: Floats = np.array(list(dict.fromkeys(self.drawn_constants)))
        conditions = [condition for condition in _conditions(rows) if self.allows(_condition_tree(condition))]
        tests = np.array(conditions, float).reshape(-1, 2, 2)
        self._tested, self._wanted = tests[:, :, 0].astype(np.int64), tests[:, :, 1:]
        inputs = [argument(index) for index in range(len(task.inputs))]
        self.leaves: list[Expr] = [*inputs, *map(_condition_tree, conditions), *map(constant, self.constants)]
        self.first_condition = FIRST_INPUT + len(inputs)
        self.first_constant: int = self.first_condition + len(conditions)
        # A child may outgrow the limit while it is being changed.
        self.row_length = NODES + row.TREES + 2 * most_nodes

    def allows(self, tree: Expr) -> bool:
        return all(node.name in self.allowed for _, node in tree.walk() if node.name in TEAM_FUNCTIONS)

    def features(self, rows: Floats) -> Floats:
        """A row for each input and each condition, and a column for each of these rows of inputs."""
        columns = np.ascontiguousarray(rows.T, float)
        return np.concatenate([columns, (columns[self._tested] == self._wanted).all(axis=1)])

    def constant_node(self, value: float) -> int:
        return self.first_constant + int(self.constants.tolist().index(value))

    @cached_property
    def node_sizes(self) -> Ints:
        """For each node, how many it is in a team's trees."""
        return np.array([1] * VOID + [0] + [leaf.size for leaf in self.leaves])

    def team(self, genome: Genome) -> ChoosingTeam:
        memories: dict[int, Choosable] = {}
        for slot in range(MAX_MEMORIES):
            if genome[KINDS + slot] != EMPTY:
                kind, gene = _KINDS[genome[KINDS + slot]], int(genome[GENES + slot])
                memories[slot] = new_memory(kind, gene, self.task.inputs, list(memories.values()))
        names, nodes = _names(memories), iter(genome[NODES : genome[END]].tolist())

        def tree() -> Expr:
            node: int = next(nodes)
            if node >= FIRST_INPUT:
                return self.leaves[node - FIRST_INPUT]
            return Expr(names[node], tuple([tree() for _ in range(row.arity(node))]))

        trees = [(role, tree()) for role in self._places(memories)]
        outputs_first = dict.fromkeys(output_roles(self.task.output_count), constant(0))
        return ChoosingTeam(tuple(memories.values()), outputs_first | {role: tree for role, tree in trees if role})

    def genome(self, team: ChoosingTeam) -> Genome:
        memories = dict(enumerate(team.memories))
        named = {name: node for node, name in _names(memories).items()}
        leaves = {leaf: node for node, leaf in enumerate(self.leaves, FIRST_INPUT)}

        def nodes(tree: Expr) -> Iterator[int]:
            if tree in leaves:
                yield leaves[tree]
            elif tree.value is not None:
                yield self.constant_node(tree.value)
            else:
                yield named[tree.name]
                for arg in tree.args:
                    yield from nodes(arg)

        spare = MAX_MEMORIES - len(memories)
        kinds = [KIND_NUMBERS[memory.kind] for memory in team.memories] + [EMPTY] * spare
        genes = [memory.gene for memory in team.memories] + [0] * spare
        trees = [node for role in self._places(memories) for node in (nodes(team.trees[role]) if role else [VOID])]
        return self.row([NODES + len(trees), *kinds, *genes, *trees])

    def row(self, numbers: Sequence[int]) -> Genome:
        return row.padded(numbers, self.row_length)

    def checked_row(self, numbers: Sequence[int]) -> Genome:
        """The genome of stored numbers. The kernels trust their indices, so a ValueError refuses any flaw."""
        if not NODES < len(numbers) <= self.row_length or numbers[END] != len(numbers):
            raise ValueError("a team has the wrong length")
        genome = self.row(numbers)
        for kind, gene in zip(numbers[KINDS:GENES], numbers[GENES:NODES], strict=True):
            if not (EMPTY <= kind < len(_KINDS) and 0 <= gene <= row.MOST_GENES[kind]):
                raise ValueError("a team has an unknown memory")
        for node in numbers[NODES:]:
            is_known = node in _FUNCTION_NAMES or LOOK <= node < FIRST_INPUT + len(self.leaves)
            if not (is_known and row.fits(genome, node)):
                raise ValueError("a team has an unknown node")
        present = [role < row.ROLE_COUNTS[kind] for kind in numbers[KINDS:GENES] for role in range(MOST_ROLES)]
        at = NODES
        for is_present in [True, *present, *[True] * (self.task.output_count - 1)]:
            start, at = at, row.after(genome, at, 1)
            is_sound = VOID not in numbers[start:at] if is_present else numbers[start:at] == [VOID]
            if not is_sound or at > len(numbers):
                raise ValueError("a team's trees do not fit its memories")
        if at != len(numbers):
            raise ValueError("a team has too many trees")
        return genome

    def _places(self, memories: dict[int, Choosable]) -> Iterator[str | None]:
        """The role of each of a genome's trees, or None."""
        first, *further = output_roles(self.task.output_count)
        yield first
        for slot in range(MAX_MEMORIES):
            roles = memories[slot].roles if slot in memories else ()
            yield from (*roles, *[None] * (MOST_ROLES - len(roles)))
        yield from further


def _names(memories: dict[int, Choosable]) -> dict[int, str]:
    """The name of each node that is not one of the alphabet's leaves."""
    names = _FUNCTION_NAMES | {VOID: "void"}
    for slot, memory in memories.items():
        names |= dict(enumerate(map(deap_name, memory.shows), LEAF + slot * MOST_SHOWN))
        names[LOOK + slot] = deap_name(look_up_of(memory))
    return names


def _conditions(rows: Floats) -> list[Condition]:
    """`input == k` for common values, leaving out those that say nothing new on these rows."""
    tests = [(index, value) for index, column in enumerate(rows.T) for value in _common_values(column)]
    holds = {test: rows[:, test[0]] == test[1] for test in tests[: 4 * _MOST_CONDITIONS]}
    candidates = [(test, test) for test in holds]
    # An input may hold a mere filler while a flag is up. So it helps to know that the value came with the flag down.
    for index in {index for index, _ in holds}:
        flag = [test for test in holds if test[0] == index]
        if len(flag) == 2:
            for up, down in (flag, flag[::-1]):
                candidates += [(test, down) for test in holds if test[0] != index and holds[test][holds[up]].all()]
    known = {np.packbits(column == 1).tobytes() for column in rows.T if np.isin(column, (0, 1)).all()}
    conditions = []
    for first, second in candidates:
        truth = holds[first] & holds[second]
        if truth.any() and not truth.all() and (key := np.packbits(truth).tobytes()) not in known:
            known.add(key)
            conditions.append((first, second))
    return conditions[:_MOST_CONDITIONS]


def _common_values(column: Floats) -> list[float]:
    values, counts = np.unique(column[np.isfinite(column)], return_counts=True)
    if len(values) > _FEW_VALUES:
        values = values[counts >= _COMMON_SHARE * len(column)]
    return [float(value) + 0.0 for value in values]


def _condition_tree(condition: Condition) -> Expr:
    def test(index: int, value: float) -> Expr:
        return call("eq", argument(index), constant(value)) if value else call("not_", argument(index))

    first, second = condition
    return test(*first) if first == second else call("and_", test(*first), test(*second))
