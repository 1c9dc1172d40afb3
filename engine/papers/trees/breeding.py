"""Making and varying trees with DEAP's own operators, on nodes that are cheap to copy and compile."""

import random
from collections.abc import Iterable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np
from deap import gp

from memgp.tasks import InputError, Task

from ...formulas.expr import FUNCTIONS, MAX_NODES, Expr, constant
from ...formulas.parse import parse_tree
from ...functions.builtin import CONST
from ...runtime.layout import Layout
from ...runtime.program import Programs, starts_of
from ...search.ops import functions_in, words
from ...search.start import require_functions, starting_agent
from .assemble import FIRST_INPUT, assemble, height
from .team import Team

MAX_HEIGHT = 17
# The thesis's two plain sets have no types and no constants.
_PLAIN_SETS = ("div", "mul")
# It stands in for a bid that a team lacks, and loses as that does.
_NO_BID = constant(-1e300)

_symbol = attrgetter("symbol")


class Tree(gp.PrimitiveTree):  # type: ignore[misc]
    """Never changed once sealed, so teams share trees, and a shallow copy serves as a clone."""

    __init__ = list.__init__
    __setitem__ = list.__setitem__  # DEAP's own re-checks each splice, which its operators never get wrong

    symbols: bytes
    constants: Sequence[float] = ()

    def seal(self) -> "Tree":
        self.symbols = bytes(map(_symbol, self))
        if CONST in self.symbols:
            self.constants = [node.value for node in reversed(self) if node.symbol == CONST]
        return self


class _Function(gp.Primitive):  # type: ignore[misc]
    __slots__ = ("symbol",)


class _Leaf(gp.Terminal):  # type: ignore[misc]
    __slots__ = ("symbol",)
    arity = 0


def _node(kind: type, symbol: int, *args: object) -> Any:
    node = kind(*args)
    node.symbol = symbol
    return node


# Typed crossover picks from a set of types. Numbers, unlike classes, keep their order in every process.
_TYPE_TAGS: dict[type, object] = {float: 0, bool: 1}
_RandomConstant = gp.MetaEphemeral("rand100", partial(random.uniform, 0, 100), _TYPE_TAGS[float])
_RandomConstant.arity, _RandomConstant.symbol = 0, CONST


class Breeder:
    """The instruction set of a run. It has the attributes that DEAP's generators read from a primitive set."""

    def __init__(self, layout: Layout, ops: str, mutation: str = "subtree") -> None:
        self._layout, self._mutation = layout, mutation
        self._width = len(layout.reads)
        if self._width > 255 - FIRST_INPUT:
            raise InputError(f"trees can read at most {255 - FIRST_INPUT} inputs.")
        self._functions = functions = _usable(functions_in(ops))
        tags: dict[type, object] = {float: gp.__type__} if ops in _PLAIN_SETS else {**_TYPE_TAGS}
        self.ret = tags[float]
        self.primitives: dict[object, list[Any]] = {tag: [] for tag in tags.values()}
        for name in functions:
            op, takes, gives, _ = FUNCTIONS[name]
            self.primitives[tags[gives]].append(_node(_Function, op, name, [tags[t] for t in takes], tags[gives]))
        self.inputs = [_node(_Leaf, FIRST_INPUT + i, f"ARG{i}", True, self.ret) for i in range(self._width)]
        self.terminals = {self.ret: list(self.inputs)}
        if ops not in _PLAIN_SETS:
            self.terminals[self.ret].append(_RandomConstant)
            self.terminals[tags[bool]] = [_node(_Leaf, CONST, flag, False, tags[bool]) for flag in (True, False)]
        leaves = sum(map(len, self.terminals.values()))
        self.terminalRatio = leaves / (leaves + len(functions))
        self._subtree = partial(gp.genFull, min_=0, max_=2)

    def new_tree(self) -> Tree:
        tree: Tree = Tree(gp.genHalfAndHalf(self, 1, 2))
        return tree.seal()

    def crossover(self, first: Tree, second: Tree) -> tuple[Tree, Tree]:
        one, two = gp.cxOnePoint(Tree(first), Tree(second))
        return _within_limits(one, first), _within_limits(two, second)

    def mutate(self, tree: Tree) -> Tree:
        if self._mutation == "point":
            return _within_limits(gp.mutNodeReplacement(Tree(tree), self)[0], tree)
        return _within_limits(gp.mutUniform(Tree(tree), self._subtree, self)[0], tree)

    def programs(self, teams: Iterable[Sequence[Tree]]) -> Programs:
        trees = [tree for team in teams for tree in team]
        symbols = np.frombuffer(b"".join([tree.symbols for tree in trees]), np.uint8)
        constants = np.array([value for tree in trees for value in tree.constants], float)
        roles, starts = len(self._layout.roles), starts_of(list(map(len, trees)))
        code, values, code_starts, taps = assemble(symbols, starts, constants, self._width, roles)
        return Programs(code, values, code_starts, taps, np.arange(len(code_starts)) * roles, self._layout.wiring)

    def team(self, trees: Sequence[Tree]) -> Team:
        return Team({role: _expr(tree) for role, tree in zip(self._layout.roles, trees, strict=True)})

    def write(self, trees: Iterable[Tree]) -> list[str]:
        return [str(_expr(tree)) for tree in trees]

    def read(self, texts: Iterable[str]) -> list[Tree]:
        groups = (*self.primitives.values(), *self.terminals.values())
        known = {node.name: node for group in groups for node in group}
        trees = []
        for text in texts:
            names = [node.name for _, node in parse_tree(text, self._layout.reads).walk()]
            nodes = [known.get(name) or _node(_Leaf, CONST, float(name), False, self.ret) for name in names]
            trees.append(Tree(nodes).seal())
        return trees

    def starting_team(self, start: str, task: Task) -> list[Tree]:
        """The trees of the setting `start`; none if it is empty."""
        if not start:
            return []
        team = starting_agent(start, task)
        assert isinstance(team, Team)
        require_functions(team.trees.values(), self._functions)
        missing = {role: constant(0) if role == "state" else _NO_BID for role in self._layout.roles}
        return self.read(map(str, (missing | dict(team.trees)).values()))


def _usable(functions: tuple[str, ...]) -> tuple[str, ...]:
    """These trees are typed: only `if` takes a truth value into a number, and it needs a function that gives one."""
    for name in functions:
        if name not in FUNCTIONS:
            raise InputError(f"only rules have {words()[name]}. Leave it out of ops, or use memory auto.")
    if ("if_then_else" in functions) != any(FUNCTIONS[name].gives is bool for name in functions):
        raise InputError("in ops, `if` and a condition (lt, eq, and, or, not) need each other. List both, or neither.")
    return functions


def _within_limits(child: Tree, parent: Tree) -> Tree:
    size = len(child.seal())
    return child if size <= MAX_HEIGHT or (size <= MAX_NODES and height(child.symbols) <= MAX_HEIGHT) else parent


def _expr(tree: Tree) -> Expr:
    stack: list[Expr] = []
    for node in reversed(tree):
        if node.symbol == CONST:
            stack.append(constant(node.value))
        else:
            stack.append(Expr(node.name, tuple([stack.pop() for _ in range(node.arity)])))
    return stack[0]
