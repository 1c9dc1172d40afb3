"""The parts of a program of rules, as immutable values. They refer to inputs, memories and functions by name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

Path = tuple[int, ...]


@dataclass(frozen=True)
class Node:
    """An expression. Its `args` are in the order in which they are worked out."""

    args: tuple["Node", ...] = field(default=(), kw_only=True)

    @property
    def size(self) -> int:
        return 1 + sum([arg.size for arg in self.args])

    def walk(self) -> Iterator[tuple[Path, "Node"]]:
        """Every subtree with its path, in prefix order."""
        pending: list[tuple[Path, Node]] = [((), self)]
        while pending:
            path, node = pending.pop()
            yield path, node
            pending += [((*path, index), node.args[index]) for index in reversed(range(len(node.args)))]

    def replaced(self, path: Path, new: "Node") -> "Node":
        if not path:
            return new
        args = list(self.args)
        args[path[0]] = args[path[0]].replaced(path[1:], new)
        return replace(self, args=tuple(args))

    def mapped(self, change: Callable[["Node"], "Node"]) -> "Node":
        """With the change made to every node, from the leaves up."""
        return change(self.with_args(tuple([arg.mapped(change) for arg in self.args])) if self.args else self)

    def with_args(self, args: tuple["Node", ...]) -> Self:
        return self if args == self.args else replace(self, args=args)


@dataclass(frozen=True)
class Number(Node):
    value: float


@dataclass(frozen=True)
class Name(Node):
    """A symbol or an answer that is no number, such as '('."""

    text: str


@dataclass(frozen=True)
class Input(Node):
    name: str


@dataclass(frozen=True)
class Call(Node):
    function: str


@dataclass(frozen=True)
class Reading(Node):
    """A use of a memory. `part` is the name of the operation in the memory's kind, and is empty for a register."""

    memory: str
    part: str = ""


@dataclass(frozen=True)
class Shown(Reading):
    """A register's value, or such as `stack.top`."""


@dataclass(frozen=True)
class Take(Reading):
    """Such as `stack.pop()`."""


@dataclass(frozen=True)
class LookUp(Reading):
    """Such as `table[key]`. Its one argument is the cue."""


def call(function: str, *args: Node) -> Call:
    return Call(function, args=args)


@dataclass(frozen=True)
class Word(Node):
    """In a guard: ASK, or one of NUMBER_WORDS."""

    text: str


ASK = Word("ask")
# Each stands for every symbol that is a number.
NUMBER_WORDS = (Word("bit"), Word("digit"), Word("number"))


@dataclass(frozen=True)
class Guard:
    """It holds when the input is one of the symbols. With no input named, that is the task's first, or ASK."""

    symbols: tuple[Number | Name | Word, ...]
    input: str = ""


@dataclass(frozen=True)
class Effect:
    """A write of a value, or of a key and a value; or, with no `args`, a take. `adds` is `table[key] += value`."""

    memory: str
    part: str
    args: tuple[Node, ...]
    adds: bool = False


@dataclass(frozen=True)
class Rule:
    effect: Effect
    guard: Guard | None = None
    condition: Node | None = None
    # The comment lines before it, and the comment after it.
    above: tuple[str, ...] = field(default=(), compare=False)
    comment: str = field(default="", compare=False)

    @property
    def trees(self) -> tuple[Node, ...]:
        """Its condition, if it has one, and then its effect's arguments."""
        return self.effect.args if self.condition is None else (self.condition, *self.effect.args)

    @cached_property
    def nodes(self) -> list[Node]:
        """Those of its trees, in prefix order."""
        return [node for tree in self.trees for _, node in tree.walk()]

    @cached_property
    def size(self) -> int:
        """Its effect counts as a node, and its guard as none."""
        return 1 + sum(tree.size for tree in self.trees)

    @cached_property
    def memories_read(self) -> list[str]:
        return [node.memory for node in self.nodes if isinstance(node, Reading)]

    @cached_property
    def memories_changed(self) -> list[str]:
        return [self.effect.memory, *(node.memory for node in self.nodes if isinstance(node, Take))]

    def with_trees(self, trees: tuple[Node, ...]) -> Self:
        if trees == self.trees:
            return self
        if self.condition is None:
            return replace(self, effect=replace(self.effect, args=trees))
        return replace(self, condition=trees[0], effect=replace(self.effect, args=trees[1:]))

    def mapped(self, change: Callable[[Node], Node]) -> Self:
        return self.with_trees(tuple([tree.mapped(change) for tree in self.trees]))
