"""A neuron's formula with one step's values in it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memgp.tasks import Task

from ...runtime.agent import number
from ...runtime.equation import Equation, used_registers
from ...runtime.program import Program

if TYPE_CHECKING:
    from .network import Network


def neuron_equations(
    network: "Network", task: Task, program: Program, place: int, registers: Sequence[float]
) -> list[Equation]:
    """The neuron behind the role at that place, then those whose values of this step it used."""
    tap, shown = program.taps[place], iter(program.shown)
    used = set(used_registers(program, registers, tap))
    equations: list[Equation] = []
    for neuron in network.neurons:
        own, sources = next(shown), [registers[next(shown)] for _ in network.incoming[neuron.id]]
        if own in used:
            formula = network.formula(neuron, network.source_names(neuron, task))
            filled = network.formula(neuron, [number(value, 3) for value in sources])
            equation = Equation(network.name(neuron.id, task), formula, filled, registers[own])
            equations.insert(0 if own == tap else len(equations), equation)
    return equations
