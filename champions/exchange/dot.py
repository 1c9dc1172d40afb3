"""A champion as a Graphviz drawing."""

from collections.abc import Iterator

from memgp.engine.formulas.notation import label
from memgp.engine.linear.program import LinearProgram
from memgp.engine.neat.network import Network
from memgp.engine.trees.team import Team
from memgp.tasks import Task

from ..champion import Champion


def _text(text: str) -> str:
    escaped = " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'


def write_dot(champion: Champion) -> str:
    agent, task = champion.agent, champion.task
    if isinstance(agent, Team):
        body = _team(agent, task)
    elif isinstance(agent, Network):
        body = _network(agent, task)
    else:
        assert isinstance(agent, LinearProgram)
        body = _data_flow(agent, task)
    lines = [f"label={_text(f'{champion.name}: {task}')}", "ordering=out", *body]
    return "digraph champion {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _team(team: Team, task: Task) -> Iterator[str]:
    for role, tree in team.trees.items():
        yield f"{role} [shape=box]"
        nodes: dict[tuple[int, ...], str] = {}
        for path, node in tree.walk():
            nodes[path] = f"{role}_{len(nodes)}"
            yield f"{nodes[path]} [label={_text(label(node, task.input_names))}]"
            yield f"{nodes[path[:-1]] if path else role} -> {nodes[path]}"


def _network(network: Network, task: Task) -> Iterator[str]:
    """A dashed link is a delay."""
    yield "rankdir=LR"
    for index, name in enumerate(task.input_names, 1):
        yield f'"{-index}" [label={_text(name)}, shape=box]'
    for neuron in network.neurons:
        shape = "doublecircle" if neuron.id in network.outputs.values() else "circle"
        yield f'"{neuron.id}" [label={_text(f"{network.name(neuron.id, task)} {neuron.bias:+.3g}")}, shape={shape}]'
    for link in network.links:
        style = "dashed" if network.is_delayed(link) else "solid"
        yield f'"{link.source}" -> "{link.target}" [label="{link.weight:.3g}", style={style}]'


def _data_flow(program: LinearProgram, task: Task) -> Iterator[str]:
    """Which instruction feeds which. A dashed edge carries a register into the next step."""
    names = program.read_names(task)
    writers = {name: f"read{index}" for index, name in enumerate(names)}
    for name, node in writers.items():
        yield f"{node} [label={_text(name)}, shape=box]"
    for index, ((target, sign, operand), line) in enumerate(zip(program.statements, program.lines(task), strict=True)):
        yield f"line{index} [label={_text(line.text)}]"
        source = names[int(operand[3:])] if operand.startswith("ARG") else operand
        for name in [f"R{target}"] * bool(sign) + [source] * (source in writers):
            yield f"{writers[name]} -> line{index}"
        writers[f"R{target}"] = f"line{index}"
    for index, name in enumerate(names):
        if writers[name] != f"read{index}":
            yield f"{writers[name]} -> read{index} [style=dashed, constraint=false]"
