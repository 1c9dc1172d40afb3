"""How a value came about at one step, in the agent's own terms."""

from collections.abc import Sequence
from typing import NamedTuple

from ..functions import builtin as ops
from .program import ABSENT, Program


class Equation(NamedTuple):
    """`name = formula = filled = reduced = value`.

    `filled` is the formula with this step's values, and `reduced` is its last operation alone.
    """

    name: str
    formula: str
    filled: str
    value: float
    reduced: str = ""


def used_registers(program: Program, registers: Sequence[float], tap: int) -> list[int]:
    """The registers that gave the tap its value at this step, in order. A branch that was not taken is left out."""
    used: set[int] = set()
    pending = [tap]
    while pending:
        register = pending.pop()
        if register in used or register == ABSENT:
            continue
        used.add(register)
        if register >= program.width:
            op, operands, _ = program.instructions[register - program.width]
            if op == ops.IF:
                condition, taken, otherwise = operands
                operands = (condition, taken if registers[condition] != 0 else otherwise)
            pending += operands
    return sorted(used)
