"""An agent as nodes and edges, in Graphviz's terms. All text is plain: the writer escapes it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple


class Node(NamedTuple):
    """Without a label, it shows its id."""

    id: str
    label: str | None = None
    shape: str | None = None


class Edge(NamedTuple):
    """An edge that `leads_back` has no say in where its ends are placed."""

    source: str
    target: str
    label: str | None = None
    style: str | None = None
    leads_back: bool = False


class Graph(NamedTuple):
    parts: list[Node | Edge]
    left_to_right: bool = False

    def trees_as_text(self) -> list[str]:
        """Each box, with the tree below it. Edges that lead back are left out."""
        nodes = {part.id: part for part in self.parts if isinstance(part, Node)}
        children = defaultdict(list)
        for edge in self.parts:
            if isinstance(edge, Edge) and not edge.leads_back:
                children[edge.source].append(nodes[edge.target])

        def drawn(node: Node, stem: str = "", below: str = "") -> Iterator[str]:
            yield stem + (node.label or node.id)
            for child in children[node.id]:
                is_last = child is children[node.id][-1]
                yield from drawn(child, below + ("└ " if is_last else "├ "), below + ("  " if is_last else "│ "))

        return [line for node in nodes.values() if node.shape == "box" for line in drawn(node)]
