"""The JSON that neat-python's `export_network_json` writes."""

import json
from dataclasses import dataclass
from typing import Any

import msgspec

from memgp.engine.papers.neat.network import Link, Network, Neuron
from memgp.engine.runtime.data import typed
from memgp.tasks import InputError, Task
from memgp.tasks.errors import quoted

from .neat_layout import Layout
from .source import Reading

_IS_FEED_FORWARD = {"feedforward": True, "recurrent": False}


class _Function(msgspec.Struct):
    name: str
    custom: bool = False


class _Node(msgspec.Struct):
    id: int
    activation: _Function
    aggregation: _Function
    bias: float
    response: float


class _Connection(msgspec.Struct, rename={"source": "from", "target": "to"}):
    source: int
    target: int
    weight: float
    enabled: bool


class _Topology(msgspec.Struct):
    input_keys: list[int]
    output_keys: list[int]


class _Export(msgspec.Struct):
    format_version: str
    network_type: str
    topology: _Topology
    nodes: list[_Node]
    connections: list[_Connection]


@dataclass(frozen=True)
class NeatExport:
    layout: Layout
    output_keys: list[int]
    neurons: tuple[Neuron, ...]
    links: tuple[Link, ...]

    @property
    def inputs(self) -> int:
        return self.layout.inputs

    def read(self, task: Task) -> Reading:
        outputs = dict(zip(self.layout.roles(task), self.output_keys, strict=True))
        network = Network(outputs, self.neurons, self.links, feed_forward=self.layout.feed_forward)
        return Reading({"champion_1": Network.from_data(network.to_data(), task)})


def read_neat_export(text: str) -> NeatExport:
    export = typed(_document(text), _Export)
    if export.format_version.partition(".")[0] != "1":
        raise InputError(f"its format_version is {quoted(export.format_version)}, and memgp reads 1.x.")
    if export.network_type not in _IS_FEED_FORWARD:
        raise InputError(f"its network_type is {quoted(export.network_type)}. memgp runs feedforward and recurrent.")
    input_keys, output_keys = export.topology.input_keys, export.topology.output_keys
    ours = {key: -position for position, key in enumerate(input_keys, 1)}
    links = tuple(
        Link(ours.get(each.source, each.source), each.target, each.weight)
        for each in export.connections
        if each.enabled
    )
    neurons = [_neuron(node) for node in export.nodes if node.id not in ours]
    # The export leaves out the nodes that neat-python never computes. They stay 0.
    used = {*output_keys, *(link.source for link in links if link.source >= 0)}
    idle = used - {neuron.id for neuron in neurons} - {link.target for link in links}
    neurons += [Neuron(key, 0.0, activation="identity") for key in sorted(idle)]
    layout = Layout(len(input_keys), len(output_keys), _IS_FEED_FORWARD[export.network_type])
    return NeatExport(layout, output_keys, tuple(neurons), links)


def _document(text: str) -> Any:
    try:
        data = json.loads(text, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg.lower()}). Is the file cut short?") from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("this JSON is nested too deeply, or a number in it is too long.") from None
    if "network_type" in data:
        return data
    if "format" in data:
        raise InputError("this is a file of memgp's own. A champion needs no import: open it with `memgp show`.")
    raise InputError('this JSON has no "network_type". Write it with neat.export.export_network_json.')


def _refuse_constant(name: str) -> None:
    raise InputError(f"it holds {name}, and a network's numbers must be finite.")


def _neuron(node: _Node) -> Neuron:
    for function in (node.activation, node.aggregation):
        if function.custom:
            raise InputError(
                f"node {node.id} uses the custom function {quoted(function.name)}, whose code is not in the file. "
                "Only neat-python's own functions can be imported."
            )
    return Neuron(node.id, node.bias, node.response, node.activation.name, node.aggregation.name)
