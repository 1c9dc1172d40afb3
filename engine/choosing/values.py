"""The values that a team's nodes take on a sample of steps, and the small trees that could stand in for a node."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice, product

import numpy as np

from memgp.tasks import Task
from memgp.tasks.episode import Floats, Ints

from ..formulas.expr import Expr, Path, argument, constant
from ..memories.whole import LARGEST
from ..runtime.batch import LOG_READ, Batch
from ..runtime.execution import Marks, record
from ..runtime.layout import OUTPUT
from .naming import deap_name
from .team import ChoosingTeam


def _if_then_else(condition: Floats, then: Floats, otherwise: Floats) -> Floats:
    return np.where(condition != 0, then, otherwise)


# The executors' functions, on arrays.
OPERATIONS: dict[str, Callable[..., Floats]] = {
    "not_": lambda a: (a == 0) * 1.0,
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "eq": lambda a, b: (a == b) * 1.0,
    "lt": lambda a, b: (a < b) * 1.0,
    "mod": lambda a, b: np.where(b == 0, a, a - b * np.floor(a / b)),
    "and_": lambda a, b: ((a != 0) & (b != 0)) * 1.0,
    "or_": lambda a, b: ((a != 0) | (b != 0)) * 1.0,
    "protected_div": lambda a, b: np.where(b == 0, 1.0, a / b),
    "if_then_else": _if_then_else,
}
_ARITIES = {"not_": 1, "add": 2, "sub": 2, "mul": 2, "eq": 2, "lt": 2, "mod": 2, "if_then_else": 3}
_CONSTANTS = (0, 1, 2, -1)
_STEPS, _FIRST_STEPS = 160, 12
_LARGEST_BUILT, _MOST_BUILT, _MOST_TRIED = 5, 6000, 40_000
# For each way of being alike, how many trees are proposed.
_PROPOSALS = 3


class SeenValues:
    """What is alike on these steps is only a guess, to be checked on whole episodes."""

    def __init__(self, team: ChoosingTeam, task: Task, batch: Batch) -> None:
        self._team, self._classes = team, task.class_count
        program = team.compile(task)
        log = record(replace(program, taps=program.taps + program.shown), batch)[0]
        asked = ~np.isnan(batch.answers)
        columns = _varied(np.column_stack([asked, log[:, LOG_READ:]])).T
        self._asked: Marks = columns[0] != 0
        shown = [Expr(deap_name(name)) for memory in team.memories for name in memory.shows]
        reads = [*map(argument, range(len(task.inputs))), *shown]
        nodes = [node for tree in team.trees.values() for _, node in tree.walk()]
        self._values = dict(zip(reads, columns[1 : 1 + len(reads)], strict=True))
        self._values |= zip(nodes, columns[-len(nodes) :], strict=True)
        for number in (*_CONSTANTS, self._classes or 0):
            self._values[constant(number)] = np.full(len(self._asked), float(number))
        self._trees, self._rows = _small_trees(self._values)
        self._sizes = np.array([tree.size for tree in self._trees])

    def stand_ins(self, role: str, path: Path) -> list[Expr]:
        """Smaller trees for that place, with which the role's tree would mean the same on these steps."""
        tree = node = self._team.trees[role]
        for index in path:
            node = node.args[index]
        smaller = np.flatnonzero(self._sizes < node.size)
        found: set[int] = set()
        with np.errstate(all="ignore"):
            for steps, meaning in self._views(role):
                alike = smaller
                # Most are told apart by a few steps, which is much cheaper.
                for tried in (steps[:_FIRST_STEPS], steps):
                    ours = meaning(self._with(tree, path, self._rows[np.ix_(alike, tried)], tried))
                    alike = alike[(ours == meaning(self._values[tree][tried])).all(axis=1)]
                found.update(alike[:_PROPOSALS].tolist())
        return [self._trees[index] for index in sorted(found)]

    def _views(self, role: str) -> Iterator[tuple[Ints, Callable[[Floats], Floats]]]:
        """The steps on which a role may matter, each with what may matter of its value."""
        if role == OUTPUT:
            yield np.flatnonzero(self._asked), _modulo(self._classes)
            return
        memory = next(memory for memory in self._team.memories if role in memory.roles)
        every = np.arange(len(self._asked))
        yield every, _modulo(memory.gene if memory.bounded else None)
        yield every, OPERATIONS["not_"]
        # Another role may be the switch that says when this one is stored.
        for other in memory.roles:
            switch = self._values[self._team.trees[other]]
            if other != role and not switch.all():
                yield np.flatnonzero(switch), _modulo(None)
        # What a memory takes in once the answers have begun is often never read.
        if not self._asked.all():
            yield np.flatnonzero(~self._asked), _modulo(None)

    def _with(self, tree: Expr, path: Path, rows: Floats, steps: Ints) -> Floats:
        """The tree's values at those steps, for each row of values that its node at the path might have."""
        if not path:
            return rows
        operands = [self._values[arg][steps] for arg in tree.args]
        changed = self._with(tree.args[path[0]], path[1:], rows, steps)
        if tree.name not in OPERATIONS:  # a look-up is known only for the cue that it had
            return np.where(changed == operands[0], self._values[tree][steps], np.nan)
        operands[path[0]] = changed
        return OPERATIONS[tree.name](*operands)


def _modulo(count: int | None) -> Callable[[Floats], Floats]:
    if not count:
        return lambda values: values
    return lambda values: np.where(np.abs(values) <= LARGEST, np.floor(values + 0.5), 0.0) % count


def _varied(rows: Floats) -> Floats:
    """Some of the distinct rows, in a fixed but mixed order. The earliest are all among them."""
    distinct = list({row.tobytes(): row for row in rows}.values())
    rng, early = np.random.default_rng(0), _STEPS // 2
    later = rng.permutation(distinct[early:])[:early]
    return rng.permutation([*distinct[:early], *later])


def _small_trees(known: dict[Expr, Floats]) -> tuple[list[Expr], Floats]:
    """The known trees and small ones built from them, smallest first, with one for each row of values."""
    by_size: dict[int, list[tuple[Expr, Floats]]] = {}
    seen: set[bytes] = set()
    known_by_size: dict[int, list[tuple[Expr, Floats]]] = {}
    for tree, row in known.items():
        known_by_size.setdefault(tree.size, []).append((tree, row))
    for size in sorted({*known_by_size, *range(1, _LARGEST_BUILT + 1)}):
        built = _built(by_size, size) if size <= _LARGEST_BUILT else ()
        by_size[size] = []
        for tree, row in chain(known_by_size.get(size, ()), islice(built, _MOST_TRIED)):
            if (key := row.tobytes()) not in seen and (len(seen) < _MOST_BUILT or tree in known):
                seen.add(key)
                by_size[size].append((tree, row))
    entries = [entry for entries in by_size.values() for entry in entries]
    return [tree for tree, _ in entries], np.array([row for _, row in entries])


def _built(by_size: dict[int, list[tuple[Expr, Floats]]], size: int) -> Iterator[tuple[Expr, Floats]]:
    """Every function of smaller trees that has this size."""
    for name, arity in _ARITIES.items():
        for sizes in product(range(1, size), repeat=arity):
            if sum(sizes) != size - 1 or not by_size[sizes[-1]]:
                continue
            last_trees, last_rows = zip(*by_size[sizes[-1]], strict=True)
            lasts = np.array(last_rows)
            for firsts in product(*[by_size[each] for each in sizes[:-1]]):
                trees = tuple([tree for tree, _ in firsts])
                with np.errstate(all="ignore"):
                    rows = OPERATIONS[name](*[row for _, row in firsts], lasts) + 0.0
                yield from ((Expr(name, (*trees, last)), row) for last, row in zip(last_trees, rows, strict=True))
