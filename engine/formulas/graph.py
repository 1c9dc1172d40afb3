"""Trees by role as a graph, for any agent that is made of them."""

from collections.abc import Mapping

from ..runtime.graph import Edge, Graph, Node
from .expr import Expr, Path
from .notation import label
from .vocabulary import Words


def graph_of_trees(trees: Mapping[str, Expr], inputs: Words, headings: Mapping[str, str] | None = None) -> Graph:
    """A role's box shows its heading, if it has one, and else its name."""
    parts: list[Node | Edge] = []
    for role, tree in trees.items():
        parts.append(Node(role, (headings or {}).get(role), shape="box"))
        ids: dict[Path, str] = {}
        for path, node in tree.walk():
            ids[path] = f"{role}_{len(ids)}"
            parent = ids[path[:-1]] if path else role
            parts += [Node(ids[path], label(node, inputs)), Edge(parent, ids[path])]
    return Graph(parts)
