"""A tree as an immutable value, and the functions that it may use."""

from collections.abc import Iterator
from typing import NamedTuple

from ..functions import builtin as ops
from ..functions.function import Sort

MAX_NODES, MAX_DEPTH = 5000, 180


class Function(NamedTuple):
    op: int
    takes: tuple[type, ...]
    gives: type
    # The value of its instruction: for a look-up, the number of the memory.
    value: float = 0.0


def _typed(op: int) -> Function:
    """In the thesis's trees, a condition and a number cannot stand in for each other."""
    record = ops.FUNCTIONS[op]
    *takes, gives = [bool if sort is Sort.CONDITION else float for sort in (*record.takes, record.gives)]
    return Function(op, tuple(takes), gives)


_OF_THE_THESIS = (ops.ADD, ops.SUB, ops.MUL, ops.DIV, ops.IF, ops.AND, ops.OR, ops.NOT, ops.LT, ops.EQ)
FUNCTIONS = {ops.FUNCTIONS[op].name: _typed(op) for op in _OF_THE_THESIS}

Path = tuple[int, ...]


class Expr(NamedTuple):
    """A function with its `args`, or a leaf: an input (`ARG0`), `True`, `False`, a constant's repr, or a name."""

    name: str
    args: tuple["Expr", ...] = ()

    def __str__(self) -> str:
        """DEAP's text form."""
        return f"{self.name}({', '.join(map(str, self.args))})" if self.args else self.name

    @property
    def size(self) -> int:
        return 1 + sum([arg.size for arg in self.args])

    @property
    def depth(self) -> int:
        """0 for a leaf."""
        return 1 + max([arg.depth for arg in self.args], default=-1)

    @property
    def gives(self) -> type:
        if self.args and self.name in FUNCTIONS:
            return FUNCTIONS[self.name].gives
        return bool if self.name in ("True", "False") else float

    @property
    def input(self) -> int | None:
        return int(self.name[3:]) if self.name.startswith("ARG") else None

    @property
    def value(self) -> float | None:
        """A constant's value, with 1 for True."""
        if self.name in ("True", "False"):
            return float(self.name == "True")
        is_named = self.name[0].isalpha() and self.name not in ("inf", "nan")
        return None if is_named else float(self.name)

    def walk(self) -> Iterator[tuple[Path, "Expr"]]:
        """Every subtree with its path, in prefix order."""
        pending: list[tuple[Path, Expr]] = [((), self)]
        while pending:
            path, node = pending.pop()
            yield path, node
            pending += [((*path, index), node.args[index]) for index in reversed(range(len(node.args)))]

    def replaced(self, path: Path, new: "Expr") -> "Expr":
        if not path:
            return new
        args = list(self.args)
        args[path[0]] = args[path[0]].replaced(path[1:], new)
        return Expr(self.name, tuple(args))


def argument(index: int) -> Expr:
    return Expr(f"ARG{index}")


def constant(value: float | bool) -> Expr:
    return Expr(repr(value if isinstance(value, bool) else float(value)))


def call(name: str, *args: Expr) -> Expr:
    return Expr(name, args)
