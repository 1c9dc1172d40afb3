"""A NEAT network, which runs as neat-python's own `RecurrentNetwork` or `FeedForwardNetwork` does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Any, ClassVar, Self

import msgspec

from memgp.tasks import InputError, Task
from memgp.tasks.errors import unknown

from ...formulas.latex import equation_rows, latex_of_text
from ...functions.builtin import COPY, MUL, WEIGH
from ...runtime.agent import Line, WithoutRules, number
from ...runtime.data import typed
from ...runtime.equation import Equation
from ...runtime.graph import Edge, Graph, Node
from ...runtime.layout import Layout, thesis_layout
from ...runtime.program import ABSENT, Builder, Program
from ...runtime.shrinker import Algebra, Shrinker
from ...search.settings import Settings
from .equations import neuron_equations
from .functions import ACTIVATIONS, AGGREGATIONS, SPELLINGS
from .wiring import wiring

MAX_GENES, MAX_MEDIAN_LINKS, MAX_INSTRUCTIONS = 10_000, 50, 500_000


class Neuron(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: int
    bias: float
    response: float = 1.0
    activation: str = "sigmoid"
    aggregation: str = "sum"


class Link(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An enabled connection. As in neat-python, the inputs are -1, -2 and so on."""

    source: int
    target: int
    weight: float


@dataclass(frozen=True)
class Network(WithoutRules):
    """In a recurrent network a neuron reads the others' values of the last pass: each one is a delay."""

    method: ClassVar[str] = "neat"
    file_key: ClassVar[str] = "network"
    file_format: ClassVar[int] = 1
    text: ClassVar[None] = None
    lists_lines: ClassVar[bool] = False
    tidies_by_algebra: ClassVar[bool] = False

    outputs: dict[str, int]
    neurons: tuple[Neuron, ...]
    links: tuple[Link, ...]
    passes: int = 1
    feed_forward: bool = False

    @classmethod
    def from_genome(cls, genome: Any, roles: Sequence[str], passes: int = 1, feed_forward: bool = False) -> Self:
        neurons = [
            Neuron(key, gene.bias, gene.response, gene.activation, gene.aggregation)
            for key, gene in genome.nodes.items()
        ]
        links = [Link(key[0], key[1], gene.weight) for key, gene in genome.connections.items() if gene.enabled]
        return cls({role: key for key, role in enumerate(roles)}, tuple(neurons), tuple(links), passes, feed_forward)

    @property
    def size(self) -> int:
        return len(self.neurons) + len(self.links)

    @cached_property
    def incoming(self) -> dict[int, list[Link]]:
        incoming: dict[int, list[Link]] = {neuron.id: [] for neuron in self.neurons}
        for link in self.links:
            incoming[link.target].append(link)
        return incoming

    def _in_order(self) -> Sequence[Neuron]:
        if not self.feed_forward:
            return self.neurons
        sources = {key: [link.source for link in links] for key, links in self.incoming.items()}
        by_id = {neuron.id: neuron for neuron in self.neurons}
        return [by_id[key] for key in TopologicalSorter(sources).static_order() if key >= 0]

    def name(self, key: int, task: Task) -> str:
        if key < 0:
            return task.input_names[-key - 1]
        role = next((role for role, output in self.outputs.items() if output == key), f"h{key}")
        return "next_state" if role == "state" else role

    def compile(self, task: Task, shown: bool = True) -> Program:
        """Without `shown`, no registers are spent on the listing."""
        fed = ("state",) if "state" in task.feedback else ()
        delayed = [] if self.feed_forward else sorted({link.source for link in self.links if link.source >= 0})
        builder = Builder(thesis_layout(task, (*fed, *[self.name(key, task) for key in delayed])))
        inputs = len(task.input_names)
        values = {-index - 1: index for index in range(inputs)}
        values |= {key: inputs + index for index, key in enumerate(delayed)}
        registers = self._emit_passes(builder, values, shown)
        taps = {role: values[key] for role, key in self.outputs.items()}
        deciding = [taps.get(role, ABSENT) for role in builder.layout.deciding_roles]
        state = [*(taps.get("state", ABSENT) for _ in fed), *(values[key] for key in delayed)]
        lines = [register for neuron in self.neurons for register in registers[neuron.id]] if shown else []
        return builder.finish([*deciding, *state], lines)

    def _emit_passes(self, builder: Builder, values: dict[int, int], shown: bool) -> dict[int, list[int]]:
        """Keeps each neuron's latest register in `values`. Gives the registers of each neuron's lines, if `shown`."""
        zero = builder.constant(0)
        registers: dict[int, list[int]] = {}
        for _ in range(self.passes):
            before = values if self.feed_forward else dict(values)
            for neuron in self._in_order():
                links = self.incoming[neuron.id]
                sources = [before[link.source] for link in links]
                if shown:
                    sources = [builder.emit(COPY, source) for source in sources]
                if self.is_idle(neuron):
                    values[neuron.id] = builder.constant(0) if shown else zero
                else:
                    values[neuron.id] = _fire(builder, neuron, links, sources, zero)
                if shown:
                    registers[neuron.id] = [values[neuron.id], *sources]
        return registers

    def is_idle(self, neuron: Neuron) -> bool:
        """In a recurrent network, a neuron with no input stays 0, whatever its bias."""
        return not self.incoming[neuron.id] and not self.feed_forward

    def is_delayed(self, link: Link) -> bool:
        return link.source >= 0 and not self.feed_forward

    def lines(self, task: Task) -> list[Line]:
        lines = []
        last = " (last pass)" if self.passes > 1 else " (last step)"
        for neuron in self.neurons:
            name, links = self.name(neuron.id, task), self.incoming[neuron.id]
            heading = "no input: stays 0" if self.is_idle(neuron) else f"{neuron.activation}, bias {neuron.bias:.3g}"
            lines.append(Line(name, heading))
            for link in links:
                delay = last if self.is_delayed(link) else ""
                stem = "└" if link is links[-1] else "├"
                lines.append(Line(name, f"{stem} {link.weight:+.3g} × {self.name(link.source, task)}{delay}"))
        return lines

    def formulas(self, task: Task) -> dict[str, str]:
        return {
            self.name(neuron.id, task): self.formula(neuron, self.source_names(neuron, task)) for neuron in self.neurons
        }

    def source_names(self, neuron: Neuron, task: Task) -> list[str]:
        links = self.incoming[neuron.id]
        return [self.name(link.source, task) + ("[-1]" if self.is_delayed(link) else "") for link in links]

    def formula(self, neuron: Neuron, sources: Sequence[str]) -> str:
        """With these texts for what its links bring."""
        links = zip(self.incoming[neuron.id], sources, strict=True)
        terms = [f"{number(link.weight, 3)} * {source}" for link, source in links]
        if self.is_idle(neuron):
            return "0"
        if neuron.aggregation == "sum":
            total = f"({' + '.join(terms) or 0})"
        else:
            total = f"{neuron.aggregation}({', '.join(terms)})"
        excitation = f"{number(neuron.bias, 3)} + {number(neuron.response, 3)} * {total}"
        return SPELLINGS.get(neuron.activation, neuron.activation + "({})").format(excitation).replace("+ -", "- ")

    def without(self, unwanted: Link | None = None) -> "Network":
        """The network without that link, and without all that cannot reach an output."""
        links = [link for link in self.links if link is not unwanted]
        reached = set(self.outputs.values())
        while new := {link.source for link in links if link.target in reached} - reached:
            reached |= new
        neurons = tuple(neuron for neuron in self.neurons if neuron.id in reached)
        return replace(self, neurons=neurons, links=tuple(link for link in links if link.target in reached))

    def memory_kinds(self, task: Task) -> list[str]:
        return self.compile(task).layout.given_kinds

    def memory_notes(self, task: Task) -> dict[str, str]:
        return {}

    def equations(self, task: Task, program: Program, place: int, registers: Sequence[float]) -> list[Equation]:
        return neuron_equations(self, task, program, place, registers)

    def diagram(self, task: Task) -> str | None:
        return wiring(self, task)

    def editable(self, task: Task) -> dict[str, str] | None:
        return None

    def edited(self, texts: Mapping[str, str], task: Task) -> Self:
        raise InputError("only trees are edited as text. A network is plain JSON in its file.")

    def states_after_line(self, line: int, before: Sequence[float], line_values: Sequence[float]) -> list[float] | None:
        return None

    def tidied(self, shrinker: Shrinker) -> "Network":
        return self.without()

    def pruned(self, shrinker: Shrinker) -> "Network":
        """Try it without each link, last first."""
        network = self
        for index in reversed(range(len(self.links))):
            if shrinker.late:
                break
            if index < len(network.links):  # one cut may take other links with it
                smaller = network.without(network.links[index])
                if shrinker.accept(smaller):
                    network = smaller
        return network

    def simplified_formulas(self, task: Task, algebra: Algebra) -> dict[str, str]:
        return self.formulas(task)

    def graph(self, task: Task) -> Graph:
        """A dashed link is a delay."""
        parts: list[Node | Edge] = [Node(str(-index), name, "box") for index, name in enumerate(task.input_names, 1)]
        for neuron in self.neurons:
            shape = "doublecircle" if neuron.id in self.outputs.values() else "circle"
            parts.append(Node(str(neuron.id), f"{self.name(neuron.id, task)} {neuron.bias:+.3g}", shape))
        for link in self.links:
            style = "dashed" if self.is_delayed(link) else "solid"
            parts.append(Edge(str(link.source), str(link.target), f"{link.weight:.3g}", style))
        return Graph(parts, left_to_right=True)

    def latex(self, task: Task) -> list[str]:
        return equation_rows({part: latex_of_text(text) for part, text in self.formulas(task).items()})

    def deap_text(self) -> str | None:
        return None

    def to_data(self) -> Any:
        return msgspec.json.decode(msgspec.json.encode(self))

    @classmethod
    def from_data(cls, data: Any, task: Task) -> Self:
        network = typed(data, cls)
        if network.size > MAX_GENES:
            raise InputError(f"the network has more than the limit of {MAX_GENES:,} neurons and links.")
        Settings(passes=network.passes)
        network._check_ends(task)
        network._check_neurons()
        try:
            network._in_order()
        except CycleError:
            raise InputError("the links form a cycle, so feed_forward must be false.") from None
        return network

    def _check_ends(self, task: Task) -> None:
        ids = {neuron.id for neuron in self.neurons}
        if len(ids) < len(self.neurons) or min(ids, default=0) < 0:
            raise InputError("each neuron needs an id of its own, from 0 up.")
        for role, key in self.outputs.items():
            if role not in thesis_layout(task).roles:
                raise unknown(f"output for {task.name}", role, thesis_layout(task).roles)
            if key not in ids:
                raise InputError(f"output {role} is neuron {key}, which the network does not have.")
        acting = thesis_layout(task).deciding_roles
        if not self.outputs.keys() & set(acting):
            raise InputError(f"a network needs at least one output among: {', '.join(acting)}.")
        for link in self.links:
            if link.target not in ids or not (link.source in ids or -len(task.input_names) <= link.source < 0):
                raise InputError(
                    f"the link from {link.source} to {link.target} has an end that is neither a neuron "
                    f"nor one of the {len(task.input_names)} inputs of {task.name}."
                )

    def _check_neurons(self) -> None:
        instructions = 0
        for neuron in self.neurons:
            links = len(self.incoming[neuron.id])
            if neuron.activation not in ACTIVATIONS:
                raise unknown("activation", neuron.activation, ACTIVATIONS)
            if neuron.aggregation not in AGGREGATIONS:
                raise unknown("aggregation", neuron.aggregation, AGGREGATIONS)
            if neuron.aggregation == "median" and links > MAX_MEDIAN_LINKS:
                raise InputError(f"neuron {neuron.id} takes the median of more than {MAX_MEDIAN_LINKS} links.")
            instructions += self.passes * _instructions(neuron.activation, neuron.aggregation, links)
        if instructions > MAX_INSTRUCTIONS:
            raise InputError(
                f"the network would compile to {instructions:,} instructions; the limit is {MAX_INSTRUCTIONS:,}. "
                "Use fewer passes, or fewer links into median neurons."
            )


@lru_cache(maxsize=1000)
def _instructions(activation: str, aggregation: str, links: int) -> int:
    """What one pass of such a neuron compiles to, with the copy of each source that the listing shows."""
    builder = Builder(Layout(("source",)))
    _fire(builder, Neuron(0, 0.0, 1.0, activation, aggregation), [Link(-1, 0, 1.0)] * links, [0] * links, 0)
    return len(builder.instructions) + links


def _fire(builder: Builder, neuron: Neuron, links: list[Link], sources: list[int], zero: int) -> int:
    terms = zip(sources, links, strict=True)
    if neuron.aggregation == "sum":
        total = zero
        for source, link in terms:
            total = builder.emit(WEIGH, total, source, value=link.weight)
    elif sources:
        products = [builder.emit(MUL, source, builder.constant(link.weight)) for source, link in terms]
        total = AGGREGATIONS[neuron.aggregation](builder, products)
    else:
        total = builder.constant(neuron.aggregation == "product")
    excitation = builder.emit(WEIGH, builder.constant(neuron.bias), total, value=neuron.response)
    return ACTIVATIONS[neuron.activation](builder, excitation)
