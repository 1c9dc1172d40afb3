"""A network drawn as a wiring diagram: a vertical wire for each source, and a row for each neuron."""

from typing import TYPE_CHECKING

from memgp.tasks import Task

if TYPE_CHECKING:
    from .network import Network

_MOST_WIRES = 60


def wiring(network: "Network", task: Task) -> str:
    sources = sorted({link.source for link in network.links}, key=lambda key: (key >= 0, abs(key)))
    if len(sources) > _MOST_WIRES:
        return "The network is too large to draw here. Press x, and export it for Graphviz."
    names = [network.name(source, task) for source in sources]
    width = max([7, *(len(name) + 1 for name in names)])
    wires = {source: "┊" if source >= 0 and not network.feed_forward else "│" for source in sources}
    rows = ["".join(name.center(width) for name in names)]
    for neuron in network.neurons:
        weights = {link.source: f"{link.weight:+.2f}" for link in network.links if link.target == neuron.id}
        label = f"{neuron.activation}, bias {neuron.bias:+.2f}"
        if network.is_idle(neuron):
            label = "no input: stays 0"
        rows.append("".join(wire.center(width) for wire in wires.values()))
        rows.append(f"{_crossing(wires, weights, width)} {network.name(neuron.id, task)}  ({label})")
    delay = "pass" if network.passes > 1 else "step"
    return "\n".join([*rows, "", f"│ carries a value at once; ┊ carries a neuron's value of the {delay} before."])


def _crossing(wires: dict[int, str], weights: dict[int, str], width: int) -> str:
    """A neuron's arrow, which starts at the first wire that it reads."""
    row, started = "", False
    for source, wire in wires.items():
        if started:
            row += weights.get(source, wire).center(width, "─")
        elif source in weights:
            row += weights[source].center(width).rstrip().ljust(width, "─")
            started = True
        else:
            row += wire.center(width)
    return row + ("─▶" if started else "  ")
