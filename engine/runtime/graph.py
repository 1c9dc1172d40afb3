"""An agent as nodes and edges, in Graphviz's terms. All text is plain: the writer escapes it."""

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
