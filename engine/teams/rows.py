"""Teams as a checkpoint of format 2 holds them: each is one row of whole numbers.

A row has its own length; the kinds of four slots, with -1 for none; their genes; and then trees in prefix order: the
output's, three for each slot, and those of further outputs. A tree that is not there is the one node _VOID.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from memgp.tasks import Task
from memgp.tasks.episode import Floats

from ..formulas.expr import Expr, argument, call, constant
from ..runtime.layout import output_roles
from .naming import FORMS, MAX_TEAM_MEMORIES, TEAM_FUNCTIONS, TeamMemory, deap_name, new_memory
from .team import ChoosingTeam

# A node is a function's op, a slot's look-up, one of the two values that a slot shows, or one of the leaves.
_FIRST_LOOK_UP, _FIRST_SHOWN, _VOID, _FIRST_LEAF = 32, 36, 44, 45
_TREES_PER_SLOT, _SHOWN_PER_SLOT = 3, 2
_CONSTANTS, _WEIGHTS = (0.0, 1.0, 2.0, 3.0, -1.0), (0.1, 0.5, 5.0, 10.0)
_FEW_VALUES, _COMMON_SHARE, _MOST_CONDITIONS = 16, 0.05, 64

# That an input has a value.
Test = tuple[int, float]


class RowReader:
    """The leaves were drawn up from `rows`, examples of the inputs, and from the run's functions and starting team."""

    def __init__(self, task: Task, rows: Floats, functions: Sequence[str], start: ChoosingTeam | None) -> None:
        self._task = task
        conditions = [_condition_tree(*pair) for pair in _conditions(rows)]
        refused = TEAM_FUNCTIONS.keys() - (functions or TEAM_FUNCTIONS)
        allowed = [tree for tree in conditions if not any(node.name in refused for _, node in tree.walk())]
        has_weights = task.wants == "reward" and (not task.class_count or (rows != np.round(rows)).any())
        constants = [*_CONSTANTS, *(_WEIGHTS if has_weights else ())]
        trees = start.trees.values() if start else ()
        constants += [node.value for tree in trees for _, node in tree.walk() if node.value is not None]
        constants += [float(task.class_count)] if task.class_count else []
        self._leaves = [*map(argument, range(len(task.inputs))), *allowed, *map(constant, dict.fromkeys(constants))]

    def team(self, row: Sequence[int]) -> ChoosingTeam:
        """A ValueError or a LookupError refuses a row that is no team."""
        kinds, genes = row[1 : 1 + MAX_TEAM_MEMORIES], row[1 + MAX_TEAM_MEMORIES : 1 + 2 * MAX_TEAM_MEMORIES]
        memories: dict[int, TeamMemory] = {}
        for slot, (number, gene) in enumerate(zip(kinds, genes, strict=True)):
            if number >= 0:
                kind = list(FORMS)[number]
                if not 0 <= gene <= FORMS[kind].most:
                    raise ValueError("a team has an unknown memory")
                memories[slot] = new_memory(kind, gene, self._task.inputs, list(memories.values()))
        words, nodes = _words(memories), list(reversed(row[1 + 2 * MAX_TEAM_MEMORIES :]))

        def tree() -> Expr:
            node = nodes.pop()
            if node >= _FIRST_LEAF:
                return self._leaves[node - _FIRST_LEAF]
            name, arity = words[node]
            return Expr(name, tuple([tree() for _ in range(arity)]))

        outputs = output_roles(self._task.output_count)
        trees = dict.fromkeys(outputs, constant(0))
        for role in (outputs[0], *_roles_by_slot(memories), *outputs[1:]):
            if role:
                trees[role] = tree()
            elif nodes.pop() != _VOID:
                raise ValueError("a team's trees do not fit its memories")
        return ChoosingTeam(tuple(memories.values()), trees)


def _roles_by_slot(memories: dict[int, TeamMemory]) -> Iterator[str | None]:
    for slot in range(MAX_TEAM_MEMORIES):
        roles = memories[slot].roles if slot in memories else ()
        yield from (*roles, *[None] * (_TREES_PER_SLOT - len(roles)))


def _words(memories: dict[int, TeamMemory]) -> dict[int, tuple[str, int]]:
    """The name and the arity of each node that is not one of the leaves."""
    words = {function.op: (name, len(function.takes)) for name, function in TEAM_FUNCTIONS.items()}
    for slot, memory in memories.items():
        for node, name in enumerate(memory.memory.shows, _FIRST_SHOWN + slot * _SHOWN_PER_SLOT):
            words[node] = deap_name(name), 0
        if memory.look_up:
            words[_FIRST_LOOK_UP + slot] = deap_name(memory.look_up), 1
    return words


def _conditions(rows: Floats) -> list[tuple[Test, Test]]:
    """`input == k` for common values, also with a flag down, but for those that say nothing new on these rows."""
    tests = [(index, value) for index, column in enumerate(rows.T) for value in _common_values(column)]
    holds = {test: rows[:, test[0]] == test[1] for test in tests[: 4 * _MOST_CONDITIONS]}
    candidates = [(test, test) for test in holds]
    for index in {index for index, _ in holds}:
        flag = [test for test in holds if test[0] == index]
        for up, down in (flag, flag[::-1]) if len(flag) == 2 else ():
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


def _condition_tree(first: Test, second: Test) -> Expr:
    def tree(index: int, value: float) -> Expr:
        return call("eq", argument(index), constant(value)) if value else call("not_", argument(index))

    return tree(*first) if first == second else call("and_", tree(*first), tree(*second))
