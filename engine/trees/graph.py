"""Trees by role as a graph, for any agent that is made of them."""

from collections.abc import Mapping, Sequence

from ..formulas.expr import Expr, Path
from ..formulas.notation import label
from ..runtime.graph import Edge, Graph, Node


def graph_of_trees(trees: Mapping[str, Expr], inputs: Sequence[str]) -> Graph:
    parts: list[Node | Edge] = []
    for role, tree in trees.items():
        parts.append(Node(role, shape="box"))
        ids: dict[Path, str] = {}
        for path, node in tree.walk():
            ids[path] = f"{role}_{len(ids)}"
            parent = ids[path[:-1]] if path else role
            parts += [Node(ids[path], label(node, inputs)), Edge(parent, ids[path])]
    return Graph(parts)
