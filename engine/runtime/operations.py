"""A program's instructions, compiled: one step on one case, or on many side by side."""

import math

import numpy as np

from memgp.tasks.episode import Floats

from . import program as ops
from .jit import inline, jit
from .program import Code


@inline
def _apply(op: int, a: float, b: float, c: float, value: float) -> float:
    if op == ops.ADD:
        return a + b
    if op == ops.SUB:
        return a - b
    if op == ops.MUL:
        return a * b
    if op == ops.DIV:
        return 1.0 if b == 0 else a / b
    if op == ops.CONST:
        return value
    if op == ops.WEIGH:
        return a + b * value
    return _apply_rare(op, a, b, c)


@jit
def _apply_rare(op: int, a: float, b: float, c: float) -> float:
    if op == ops.IF:
        return b if a != 0 else c
    if op == ops.AND:
        return 1.0 if a != 0 and b != 0 else 0.0
    if op == ops.OR:
        return 1.0 if a != 0 or b != 0 else 0.0
    if op == ops.NOT:
        return 1.0 if a == 0 else 0.0
    if op == ops.LT:
        return 1.0 if a < b else 0.0
    if op == ops.EQ:
        return 1.0 if a == b else 0.0
    if op == ops.MIN:
        return b if b < a else a
    if op == ops.MAX:
        return b if b > a else a
    if op == ops.SIGMOID:
        z = 5.0 * a
        z = z if z < 60.0 else 60.0
        return 1.0 / (1.0 + math.exp(-z if z > -60.0 else 60.0))
    if op == ops.TANH:
        return math.tanh(a)
    if op == ops.SIN:
        return math.sin(a)
    if op == ops.EXP:
        return math.exp(a)
    if op == ops.LOG:
        return math.log(a)
    if op == ops.ABS:
        return abs(a)
    if op == ops.SQRT:
        return math.sqrt(a)
    return a


@inline
def execute(code: Code, values: Floats, registers: Floats, width: int) -> None:
    """One step of one program."""
    for i in range(len(code)):
        a, b, c = registers[code[i, 1]], registers[code[i, 2]], registers[code[i, 3]]
        registers[np.uint64(width + i)] = _apply(code[i, 0], a, b, c, values[i])


@jit
def execute_lanes(code: Code, values: Floats, registers: Floats, width: int, lanes: int) -> None:
    """One step on many cases at once. The common ops have their own loops, which vectorise."""
    for i in range(len(code)):
        op, a, b, c, to = code[i, 0], code[i, 1], code[i, 2], code[i, 3], np.uint64(width + i)
        if op == ops.ADD:
            for lane in range(lanes):
                registers[to, lane] = registers[a, lane] + registers[b, lane]
        elif op == ops.SUB:
            for lane in range(lanes):
                registers[to, lane] = registers[a, lane] - registers[b, lane]
        elif op == ops.DIV:
            for lane in range(lanes):
                quotient = registers[a, lane] / registers[b, lane]
                registers[to, lane] = 1.0 if registers[b, lane] == 0 else quotient
        else:
            for lane in range(lanes):
                x, y, z = registers[a, lane], registers[b, lane], registers[c, lane]
                registers[to, lane] = _apply(op, x, y, z, values[i])
