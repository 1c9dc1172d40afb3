"""A linear program's instructions with one step's values in them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memgp.tasks import Task

from ...runtime.agent import number
from ...runtime.equation import Equation, used_registers
from ...runtime.program import Builder, Program
from .readout import Readout

if TYPE_CHECKING:
    from .program import LinearProgram


def instruction_equations(
    agent: "LinearProgram", task: Task, program: Program, place: int, registers: Sequence[float]
) -> list[Equation]:
    """The role at that place, then the instructions that gave it its value, in the order in which they ran."""
    layout, tap = program.layout, program.taps[place]
    role, value = layout.roles[place], registers[tap]
    if place >= len(layout.deciding_roles):
        equations = [Equation(role, "", "", value)]
    elif agent.readout:
        equations = _readout_equations(agent.readout, task, program, registers)
    else:
        equations = [Equation(role, f"R{place}", "", value)]
    used = set(used_registers(program, registers, tap))
    for statement, line, register in zip(agent.statements, agent.lines(task), program.shown, strict=True):
        if register in used:
            operands = program.instructions[register - program.width].operands
            filled = f" {statement.sign} ".join(number(registers[operand]) for operand in operands)
            target, _, formula = line.text.partition(" = ")
            equations.append(Equation(target, formula, filled, registers[register]))
    return equations


def _readout_equations(readout: Readout, task: Task, program: Program, registers: Sequence[float]) -> list[Equation]:
    # The program begins by scaling its input, so doing that again gives the same register.
    scaled = registers[readout.scaling.emit_input(Builder(program.layout), 0, program.width - 1)[0]]
    terms = [(readout.input_weight, "u", scaled)]
    for index, (weight, tap) in enumerate(zip(readout.weights, program.state_taps, strict=False)):
        if weight:
            terms.append((weight, f"R{index}'", registers[tap]))
    total = sum((weight * value for weight, _, value in terms), readout.bias)

    def weighed(operands: list[str]) -> str:
        products = [f"{number(weight)} * {operand}" for (weight, _, _), operand in zip(terms, operands, strict=True)]
        return " + ".join([number(readout.bias), *products]).replace("+ -", "- ")

    input_formula, output_formula = readout.scaling.describe(task.inputs[0])
    input_filled, output_filled = readout.scaling.describe(number(registers[0]))
    return [
        Equation("output", output_formula, output_filled.replace("y", number(total)), registers[program.taps[0]]),
        Equation("y", weighed([name for _, name, _ in terms]), weighed([number(v) for _, _, v in terms]), total),
        Equation("u", input_formula, "" if readout.scaling.origin is not None else input_filled, scaled),
    ]
