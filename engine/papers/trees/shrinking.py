"""Greedy shrinking of trees by role, for any agent that is made of them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from ...formulas.expr import MAX_DEPTH, Expr, Path, argument, call, constant
from ...runtime.shrinker import Shrinker

Trees = dict[str, Expr]
Replacements = Callable[[Expr], Iterable[Expr]]

_MOST_PAIRED_INPUTS = 4
_CONSTANTS = (0, 1, -1, 0.5, 2, True, False)
_PAIR_SIZE = 3


@dataclass(frozen=True)
class TreeShrinker:
    shrinker: Shrinker
    # The agent that has these trees, or None if they make no agent.
    agent_of: Callable[[Trees], object | None]
    # How many values the trees can read.
    reads: int

    def tidied(self, trees: Trees) -> Trees:
        """By algebra alone."""
        return self.rewritten(trees, lambda node: [self.shrinker.algebra(node)])

    def pruned(self, trees: Trees) -> Trees:
        """One round of every kind of cut."""
        trees = self.without_needless_roles(trees)
        trees = self.rewritten(trees, self._leaves_and_parts)
        trees = self.rewritten(trees, self._pairs)
        return self.without_needless_roles(trees)

    def without_needless_roles(self, trees: Trees) -> Trees:
        for role in reversed(list(trees)):
            fewer = {other: tree for other, tree in trees.items() if other != role}
            if self._accepts(fewer):
                trees = fewer
        return trees

    def rewritten(self, trees: Trees, replacements: Replacements) -> Trees:
        """From each root down, put in the first smaller replacement that is accepted."""
        for role in list(trees):
            pending: list[tuple[Path, Expr]] = [((), trees[role])]
            while pending and not self.shrinker.late:
                path, node = pending.pop()
                if not node.args:
                    continue
                for new in self._smaller(node, path, replacements):
                    changed = trees | {role: trees[role].replaced(path, new)}
                    if self._accepts(changed):
                        trees, node = changed, new
                        break
                pending += [((*path, index), arg) for index, arg in enumerate(node.args)]
        return trees

    def _accepts(self, trees: Trees) -> bool:
        agent = self.agent_of(trees)
        return agent is not None and self.shrinker.accept(agent)

    def _smaller(self, node: Expr, path: Path, replacements: Replacements) -> Iterator[Expr]:
        """The replacements that are smaller and not too deep for that place, while there is time."""
        size = node.size
        for new in replacements(node):
            if self.shrinker.late:
                return
            if new.size < size and len(path) + new.depth <= MAX_DEPTH:
                yield new

    def _leaves_and_parts(self, node: Expr) -> Iterator[Expr]:
        leaves = [*map(argument, range(self.reads)), *map(constant, _CONSTANTS)]
        parts = sorted({part for _, part in node.walk()} - {*leaves}, key=lambda part: (part.size, str(part)))
        return (new for new in (*leaves, *parts) if new.gives is node.gives)

    def _pairs(self, node: Expr) -> list[Expr]:
        """Every operator on two leaves."""
        if node.size <= _PAIR_SIZE:
            return []
        if self.reads <= _MOST_PAIRED_INPUTS:
            inputs = [argument(index) for index in range(self.reads)]
        else:
            inputs = sorted({part for _, part in node.walk() if part.input is not None})
        leaves = [*inputs[:_MOST_PAIRED_INPUTS], constant(1), constant(0)]
        names = ("add", "sub", "mul", "protected_div") if node.gives is float else ("lt", "eq")
        return [call(name, *pair) for name in names for pair in product(leaves, repeat=2)]
