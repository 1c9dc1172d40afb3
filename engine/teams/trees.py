"""A team as a value: its memories, and a tree for each role."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..formulas.expr import Expr
from ..runtime.layout import OUTPUT
from .naming import TeamMemory


@dataclass(frozen=True)
class Trees:
    """`trees` has a tree for every role, in the order of `roles`."""

    memories: tuple[TeamMemory, ...]
    trees: dict[str, Expr]

    @property
    def size(self) -> int:
        return sum(tree.size for tree in self.trees.values())

    @property
    def roles(self) -> tuple[str, ...]:
        return roles_of(self.outputs, self.memories)

    @property
    def outputs(self) -> tuple[str, ...]:
        """One, unless an action has several numbers."""
        return tuple(role for role in self.trees if role.startswith(OUTPUT)) or (OUTPUT,)


def roles_of(outputs: Sequence[str], memories: Sequence[TeamMemory]) -> tuple[str, ...]:
    return (*outputs, *(role for memory in memories for role in memory.roles))
