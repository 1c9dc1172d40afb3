"""A network drawn as a wiring diagram: a vertical wire for each source, and a row for each neuron."""

from memgp.engine.neat.network import Network
from memgp.tasks import Task

_MOST_WIRES = 60


def wiring(network: Network, task: Task) -> str:
    sources = sorted({link.source for link in network.links}, key=lambda key: (key >= 0, abs(key)))
    if len(sources) > _MOST_WIRES:
        return "The network is too large to draw here. Press x, and export it for Graphviz."
    names = [network.name(source, task) for source in sources]
    width = max([7, *(len(name) + 1 for name in names)])
    wires = ["┊" if source >= 0 and not network.feed_forward else "│" for source in sources]
    rows = ["".join(name.center(width) for name in names)]
    for neuron in network.neurons:
        weights = {link.source: f"{link.weight:+.2f}" for link in network.links if link.target == neuron.id}
        row, joined = "", False
        for source, wire in zip(sources, wires, strict=True):
            cell = weights.get(source, wire).center(width, "─" if joined else " ")
            if source in weights and not joined:
                cell, joined = cell.rstrip().ljust(width, "─"), True
            row += cell
        label = (
            f"{neuron.activation}, bias {neuron.bias:+.2f}" if weights or network.feed_forward else "no input: stays 0"
        )
        rows += [
            "".join(wire.center(width) for wire in wires),
            f"{row}{'─▶' if joined else '  '} {network.name(neuron.id, task)}  ({label})",
        ]
    delay = "pass" if network.passes > 1 else "step"
    return "\n".join([*rows, "", f"│ carries a value at once; ┊ carries a neuron's value of the {delay} before."])
