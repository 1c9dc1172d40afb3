"""Between a team's trees and the expressions of rules."""

from collections.abc import Iterator, Mapping, Sequence

from ..formulas.expr import Expr, argument, constant
from ..rules.syntax import Call, Effect, LookUp, Node, Number, Rule, Shown, call
from .naming import TeamMemory, deap_name


class TreeReader:
    """`inputs` has what stands for each input."""

    def __init__(self, memories: Sequence[TeamMemory], inputs: Sequence[Node]) -> None:
        self._leaves = {argument(column).name: node for column, node in enumerate(inputs)}
        for memory in memories:
            shown = zip(memory.plain.shows, memory.plain.shown_parts, strict=True)
            self._leaves |= {deap_name(spelling): Shown(memory.name, part) for spelling, part in shown}
        self._looked_up = {deap_name(memory.look_up): memory.plain for memory in memories if memory.look_up}
        self._words = {node: word for word, node in self._leaves.items()}

    def node(self, tree: Expr) -> Node:
        args = tuple([self.node(arg) for arg in tree.args])
        if memory := self._looked_up.get(tree.name):
            return LookUp(memory.name, memory.looks_up, args=args)
        if args:
            return call(tree.name, *args)
        return self._leaves[tree.name] if tree.value is None else Number(tree.value)

    def tree(self, node: Node) -> Expr:
        """The reverse of `node`, for one that uses only what a team has."""
        args = tuple([self.tree(arg) for arg in node.args])
        if isinstance(node, LookUp):
            return Expr(next(word for word, each in self._looked_up.items() if each.name == node.memory), args)
        if isinstance(node, Call):
            return Expr(node.function, args)
        return constant(node.value) if isinstance(node, Number) else Expr(self._words[node])


def update_rules(memory: TeamMemory, by_role: Mapping[str, Node]) -> Iterator[Rule]:
    """A pop, and then a write."""
    trees = {role.partition(".")[2]: by_role[role] for role in memory.roles}
    if "pop" in trees:
        yield Rule(Effect(memory.name, memory.plain.takes, ()), condition=trees.pop("pop"))
    switch = trees.pop("push", None) or trees.pop("write", None)
    yield Rule(Effect(memory.name, memory.plain.writes, tuple(trees.values()), memory.adds), condition=switch)
