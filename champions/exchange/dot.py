"""A champion as a Graphviz drawing."""

from memgp.engine.runtime.graph import Edge, Node

from ..champion import Champion

_KEYWORDS = {"node", "edge", "graph", "digraph", "subgraph", "strict"}


def write_dot(champion: Champion) -> str:
    graph = champion.agent.graph(champion.task)
    lines = [f"label={_text(f'{champion.name}: {champion.task}')}", "ordering=out"]
    if graph.left_to_right:
        lines.append("rankdir=LR")
    lines += [_node(part) if isinstance(part, Node) else _edge(part) for part in graph.parts]
    return "digraph champion {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _node(node: Node) -> str:
    return _word(node.id) + _attributes(node.label, shape=node.shape)


def _edge(edge: Edge) -> str:
    attributes = _attributes(edge.label, style=edge.style, constraint="false" if edge.leads_back else None)
    return f"{_word(edge.source)} -> {_word(edge.target)}{attributes}"


def _attributes(label: str | None, **others: str | None) -> str:
    pairs = [] if label is None else [f"label={_text(label)}"]
    pairs += [f"{name}={_word(value)}" for name, value in others.items() if value]
    return f" [{', '.join(pairs)}]" if pairs else ""


def _word(word: str) -> str:
    return word if word.isidentifier() and word.lower() not in _KEYWORDS else _text(word)


def _text(text: str) -> str:
    escaped = " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'
