"""Compiling a whole population of teams at once, from trees written as one byte for each node."""

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Floats, Ints

from ..jit import inline, jit
from ..program import ABSENT, CONST, IF, NOT, OUTPUT_TAP, STATE_TAP, Programs

# A node's byte is its op, or this plus the number of its input.
FIRST_INPUT = 32


@inline
def _arity(symbol: int) -> int:
    if symbol >= FIRST_INPUT or symbol == CONST:
        return 0
    return 3 if symbol == IF else 1 if symbol == NOT else 2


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
    symbols: NDArray[np.uint8], starts: Ints, constants: Floats, width: int, has_bids: bool, has_state: bool
) -> Programs:
    """The trees come team by team, in role order, each in prefix order with its constants reversed."""
    roles = (OUTPUT_TAP if has_bids else 1) + has_state
    teams, tap_count = (len(starts) - 1) // roles, STATE_TAP + has_state
    code, values = np.zeros((len(symbols), 4), np.uint32), np.zeros(len(symbols))
    code_starts, tap_starts = np.zeros(teams + 1, np.int64), np.zeros(teams + 1, np.int64)
    taps, stack = np.full(teams * tap_count, ABSENT, np.int64), np.empty(len(symbols), np.uint32)
    emitted = constants_used = 0
    for team in range(teams):
        for role in range(roles):
            top = 0
            for at in range(starts[team * roles + role + 1] - 1, starts[team * roles + role] - 1, -1):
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
            tap = STATE_TAP if has_state and role == roles - 1 else role if has_bids else OUTPUT_TAP
            taps[team * tap_count + tap] = stack[0]
        code_starts[team + 1], tap_starts[team + 1] = emitted, (team + 1) * tap_count
    return Programs(code[:emitted], values[:emitted], code_starts, taps, tap_starts)
