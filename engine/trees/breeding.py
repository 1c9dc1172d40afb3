"""Making and varying trees with DEAP's own operators, on nodes that are cheap to copy and compile."""

import random
from collections.abc import Iterable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np
from deap import gp

from memgp.tasks import InputError

from ..formulas.expr import FUNCTIONS, MAX_NODES, Expr, constant
from ..formulas.parse import parse_tree
from ..runtime.layout import Layout
from ..runtime.program import CONST, Programs, starts_of
from .assemble import FIRST_INPUT, assemble, height
from .team import Team

MAX_HEIGHT = 17
OPS = {"div": ("add", "sub", "protected_div"), "mul": ("add", "sub", "mul"), "full": tuple(FUNCTIONS)}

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
        tags: dict[type, object] = {**_TYPE_TAGS} if ops == "full" else {float: gp.__type__}
        self.ret = tags[float]
        self.primitives: dict[object, list[Any]] = {tag: [] for tag in tags.values()}
        for name in OPS[ops]:
            op, takes, gives, _ = FUNCTIONS[name]
            self.primitives[tags[gives]].append(_node(_Function, op, name, [tags[t] for t in takes], tags[gives]))
        self.inputs = [_node(_Leaf, FIRST_INPUT + i, f"ARG{i}", True, self.ret) for i in range(self._width)]
        self.terminals = {self.ret: list(self.inputs)}
        if ops == "full":
            self.terminals[self.ret].append(_RandomConstant)
            self.terminals[tags[bool]] = [_node(_Leaf, CONST, flag, False, tags[bool]) for flag in (True, False)]
        leaves = sum(map(len, self.terminals.values()))
        self.terminalRatio = leaves / (leaves + len(OPS[ops]))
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
