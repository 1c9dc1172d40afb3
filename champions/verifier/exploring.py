"""The one search behind every proof: breadth first, over the states that two machines can reach together."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from .effort import OverBudget

Node = TypeVar("Node", bound=Hashable)
Label = TypeVar("Label")


@dataclass(frozen=True)
class Exploration(Generic[Label]):
    """No path of `depth` moves or fewer ends in a mistake. If `closed`, no path at all does.

    `mistake` is a shortest path that ends in one, and is empty if none was met.
    """

    closed: bool
    depth: int
    mistake: tuple[Label, ...] = ()


def explore(
    start: Node, moves: Callable[[Node], Iterable[tuple[Label, Node | None]]], deepest: int | None = None
) -> Exploration[Label]:
    """`moves` gives a label for each move from a node, and the node that it leads to, or None for a mistake.

    It may raise OverBudget, which leaves the exploration open. No path of more than `deepest` moves is tried.
    """
    came_from: dict[Node, tuple[Node, Label] | None] = {start: None}
    frontier, depth = [start], 0
    while frontier and depth != deepest:
        reached = []
        try:
            for node in frontier:
                for label, after in moves(node):
                    if after is None:
                        return Exploration(False, depth, (*_path_to(node, came_from), label))
                    if after not in came_from:
                        came_from[after] = node, label
                        reached.append(after)
        except OverBudget:
            break
        frontier, depth = reached, depth + 1
    return Exploration(not frontier, depth)


def _path_to(node: Node, came_from: dict[Node, tuple[Node, Label] | None]) -> list[Label]:
    labels = []
    while link := came_from[node]:
        node, label = link
        labels.append(label)
    return labels[::-1]
