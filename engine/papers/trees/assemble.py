"""Compiling a whole population of teams at once, from trees written as one byte for each node."""

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Floats, Ints

from ...functions.builtin import CONST, IF, NOT
from ...runtime.jit import inline, jit
from ...runtime.program import Code

# A node's byte is its op, or this plus the number of its input.
FIRST_INPUT = 32


@inline
def _arity(symbol: int) -> int:
    if symbol >= FIRST_INPUT or symbol == CONST:
        return 0
    if symbol == IF:
        return 3
    return 1 if symbol == NOT else 2


@jit
def height(symbols: bytes) -> int:
    heights, top = np.empty(len(symbols), np.int64), 0
    for at in range(len(symbols) - 1, -1, -1):
        tallest = -1
        for _ in range(_arity(symbols[at])):
            top -= 1
            tallest = max(tallest, heights[top])
        heights[top] = tallest + 1
        top += 1
    return int(heights[0])


@jit
def assemble(
    symbols: NDArray[np.uint8], starts: Ints, constants: Floats, width: int, roles: int
) -> tuple[Code, Floats, Ints, Ints]:
    """The code, its values, where each team's begins, and each tree's tap.

    The trees come team by team, in role order, each in prefix order with its constants reversed.
    """
    teams = (len(starts) - 1) // roles
    code, values = np.zeros((len(symbols), 4), np.uint32), np.zeros(len(symbols))
    code_starts, taps = np.zeros(teams + 1, np.int64), np.empty(teams * roles, np.int64)
    stack = np.empty(len(symbols), np.uint32)
    emitted = constants_used = 0
    for tree in range(teams * roles):
        team, top = tree // roles, 0
        for at in range(starts[tree + 1] - 1, starts[tree] - 1, -1):
            symbol = symbols[at]
            if symbol >= FIRST_INPUT:
                stack[top] = symbol - FIRST_INPUT
            else:
                code[emitted, 0] = symbol
                for operand in range(_arity(symbol)):
                    top -= 1
                    code[emitted, 1 + operand] = stack[top]
                if symbol == CONST:
                    values[emitted] = constants[constants_used]
                    constants_used += 1
                stack[top] = width + emitted - code_starts[team]
                emitted += 1
            top += 1
        taps[tree], code_starts[team + 1] = stack[0], emitted
    return code[:emitted], values[:emitted], code_starts, taps
