"""The instructions of the papers' programs, compiled: one step on one case, or on many side by side."""

import numpy as np

from memgp.tasks.episode import Floats

from ..functions.builtin import ADD, CONST, DIV, FUNCTIONS, MUL, SQRT, SUB, WEIGH
from .compiled_functions import NAMES, branches
from .jit import generated, hot_part, inline, jit, part
from .program import Code

# These take nearly all of a search's time, so they are built into its loops.
_COMMON = (ADD, SUB, MUL, DIV, CONST, WEIGH)
# The later functions are those of rules alone.
_RARE = [op for op in range(SQRT + 1) if op not in _COMMON]


def _scalar(op: int) -> str:
    return f"return {FUNCTIONS[op].python.format('a', 'b', 'c', value='value')}"


def _in_lanes(op: int) -> str:
    operands = [f"registers[{operand}, lane]" for operand in "abc"]
    return f"for lane in range(lanes): registers[to, lane] = {FUNCTIONS[op].python.format(*operands, value='value')}"


_rare_source = branches("rare(op, a, b, c, value)", _RARE, _scalar, "return a")
_names = NAMES | {"rare": part(generated(_rare_source, "rare", NAMES))}
_apply_source = branches("apply(op, a, b, c, value)", _COMMON, _scalar, "return rare(op, a, b, c, value)")
apply = hot_part(generated(_apply_source, "apply", _names))
_lanes_source = branches(
    "apply_in_lanes(op, registers, to, a, b, c, value, lanes)",
    (ADD, SUB, DIV),
    _in_lanes,
    "for lane in range(lanes): "
    "registers[to, lane] = apply(op, registers[a, lane], registers[b, lane], registers[c, lane], value)",
)
_apply_in_lanes = hot_part(generated(_lanes_source, "apply_in_lanes", _names | {"apply": apply}))


@inline
def execute(code: Code, values: Floats, registers: Floats, width: int) -> None:
    """One step of one program."""
    for i in range(len(code)):
        a, b, c = registers[code[i, 1]], registers[code[i, 2]], registers[code[i, 3]]
        registers[np.uint64(width + i)] = apply(code[i, 0], a, b, c, values[i])


@jit
def execute_lanes(code: Code, values: Floats, registers: Floats, width: int, lanes: int) -> None:
    """One step on many cases at once. The commonest ops have their own loops, which vectorise."""
    for i in range(len(code)):
        op, a, b, c = code[i, 0], code[i, 1], code[i, 2], code[i, 3]
        _apply_in_lanes(op, registers, np.uint64(width + i), a, b, c, values[i], lanes)
