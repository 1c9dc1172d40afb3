"""The common forms in which a new memory's trees start, compiled."""

from ..memories.choosable import MOST_SHOWN, Start
from ..runtime.jit import part
from ..runtime.program import ADD, IF, NOT
from .drawing import CONDITION_BAG, INPUT_BAG, ONE_BAG, Tools, below, chance, grow, pick, write_reading
from .genome import LEAF, Genome

_INPUT, _ALWAYS, _CONDITION = int(Start.INPUT), int(Start.ALWAYS), int(Start.CONDITION)
_FROM_ITSELF, _SUMMING, _HOLDING = int(Start.FROM_ITSELF), int(Start.SUMMING), int(Start.HOLDING)
_FLIPPING, _LATCHING, _NEGATED = int(Start.FLIPPING), int(Start.LATCHING), int(Start.NEGATED)


@part
def _condition(tools: Tools) -> int:
    return pick(tools, CONDITION_BAG if chance(tools.stream, 60) else INPUT_BAG)


@part
def random_switch(tools: Tools) -> int:
    return _FLIPPING if chance(tools.stream, 40) else _LATCHING


@part
def write_first_tree(tools: Tools, genome: Genome, slot: int, form: int) -> int:
    """Write a tree for a role of this slot into the piece. Gives its length."""
    piece, itself = tools.piece, LEAF + slot * MOST_SHOWN
    if form in (_INPUT, _NEGATED):
        piece[0] = pick(tools, INPUT_BAG)
        return 1
    if form == _CONDITION:
        piece[0] = _condition(tools)
        return 1
    if form == _ALWAYS:
        piece[0] = pick(tools, ONE_BAG)
        return 1
    if form == _FLIPPING:
        piece[0], piece[1] = NOT, itself
        return 2
    if form == _SUMMING:
        piece[0], piece[1], piece[2] = ADD, itself, _condition(tools)
        return 3
    if form == _LATCHING:
        piece[0], piece[1], piece[2], piece[3] = IF, _condition(tools), pick(tools, ONE_BAG), itself
        return 4
    if form == _HOLDING:
        piece[0], piece[1], piece[2], piece[3] = IF, _condition(tools), itself, itself
        piece[2 + below(tools.stream, 2)] = pick(tools, INPUT_BAG)
        return 4
    if form == _FROM_ITSELF:
        return write_reading(tools, genome, 0, slot)
    return grow(tools, genome, 0, below(tools.stream, 2))
