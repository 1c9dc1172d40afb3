"""A program run in plain Python, one step at a time. It loads no compiler, and the kernels are held to it."""

import math
import operator
from collections.abc import Callable, Sequence

from ..memories.memory import RoleValues, Store
from ..memories.whole import floor_mod, wrapped
from . import program as ops
from .program import ABSENT, Program


def _sigmoid(a: float) -> float:
    return 1.0 / (1.0 + math.exp(-max(-60.0, min(60.0, 5.0 * a))))


def _exp(a: float) -> float:
    try:
        return math.exp(a)
    except OverflowError:
        return math.inf


# Programs guard SIN, LOG and SQRT, so that none of them leaves its domain.
_OPERATIONS: dict[int, Callable[..., float]] = {
    ops.ADD: operator.add,
    ops.SUB: operator.sub,
    ops.MUL: operator.mul,
    ops.DIV: lambda a, b: 1.0 if b == 0 else a / b,
    ops.IF: lambda a, b, c: b if a != 0 else c,
    ops.AND: lambda a, b: float(a != 0 and b != 0),
    ops.OR: lambda a, b: float(a != 0 or b != 0),
    ops.NOT: lambda a: float(a == 0),
    ops.LT: lambda a, b: float(a < b),
    ops.EQ: lambda a, b: float(a == b),
    ops.COPY: float,
    ops.MIN: min,
    ops.MAX: max,
    ops.SIGMOID: _sigmoid,
    ops.TANH: math.tanh,
    ops.SIN: math.sin,
    ops.EXP: _exp,
    ops.LOG: math.log,
    ops.ABS: abs,
    ops.SQRT: math.sqrt,
    ops.MOD: floor_mod,
}


def reads_of(program: Program, inputs: Sequence[float], stores: Sequence[Store]) -> list[float]:
    idle = [0.0] * len(program.layout.idle_ends)
    return [*inputs, *idle, *(value for store in stores for value in store.shown())]


def compute(program: Program, inputs: Sequence[float], stores: Sequence[Store]) -> list[float]:
    """Every register, from the task's inputs and the memories as they are before the step."""
    return compute_from(program, reads_of(program, inputs, stores), lambda memory, cue: stores[memory].look_up(cue))


def compute_from(program: Program, reads: Sequence[float], look_up: Callable[[int, float], float]) -> list[float]:
    """Every register, from those that the layout reads. `look_up` takes the number of a memory, and a cue."""
    registers = list(reads)
    for op, operands, value in program.instructions:
        read = [registers[operand] for operand in operands]
        if op == ops.CONST:
            registers.append(value)
        elif op == ops.WEIGH:
            registers.append(read[0] + read[1] * value)
        elif op == ops.LOOK_UP:
            registers.append(look_up(int(value), read[0]))
        elif op == ops.CLASS:
            registers.append(wrapped(read[0], value))
        else:
            registers.append(_OPERATIONS[op](*read))
    return registers


class PlainRun:
    """A program on its way through one episode."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.stores = [memory.new_store() for memory in program.layout.memories]
        self.steps = 0

    def step(self, inputs: Sequence[float], offered: float = 0.0) -> RoleValues:
        """Compute every role, then update every memory. Gives the roles' values."""
        registers = compute(self.program, inputs, self.stores)
        values = [None if tap == ABSENT else registers[tap] for tap in self.program.taps]
        for store, places in zip(self.stores, self.program.layout.tap_ranges, strict=True):
            store.update(values[places.start : places.stop], self.steps, offered)
        self.steps += 1
        return values
