"""The ways in which a child's trees may differ from its parent's, compiled."""

from ..runtime.jit import part
from ..runtime.program import EQ, IF, LT
from .drawing import (
    CONDITION_BAG,
    CONSTANT_BAG,
    FUNCTION_BAG,
    INPUT_BAG,
    Tools,
    below,
    chance,
    grow,
    grow_small,
    pick,
    random_leaf,
    random_place,
    write_reading,
)
from .genome import EMPTY, END, LEAF, NODES, Genome, after, arity, copy_nodes, fits, splice


@part
def put(tools: Tools, genome: Genome, at: int, length: int) -> bool:
    """The piece takes the place of the subtree at `at`, if there is room."""
    return splice(genome, at, after(genome, at, 1), tools.piece, length)


@part
def regrow(tools: Tools, genome: Genome, at: int) -> None:
    put(tools, genome, at, grow(tools, genome, 0, below(tools.stream, 3)))


@part
def wrap(tools: Tools, genome: Genome, at: int, slot: int) -> None:
    """The subtree becomes an operand of a new function. Unless `slot` is EMPTY, another operand reads that memory."""
    function = pick(tools, FUNCTION_BAG)
    operands = arity(function)
    kept = 1 + below(tools.stream, 2) if function == IF else below(tools.stream, operands)
    reader = (kept + 1 + below(tools.stream, operands - 1)) % operands
    tools.piece[0], length = function, 1
    for operand in range(operands):
        if operand == kept:
            length = copy_nodes(genome, at, after(genome, at, 1), tools.piece, length)
        elif operand == reader and slot != EMPTY:
            length = write_reading(tools, genome, length, slot)
        elif function == IF and operand == 0 and chance(tools.stream, 50):
            tools.piece[length] = pick(tools, CONDITION_BAG)
            length += 1
        else:
            length = grow_small(tools, genome, length)
    put(tools, genome, at, length)


@part
def _write_leaf(tools: Tools, genome: Genome, at: int) -> int:
    return grow(tools, genome, at, 0)


@part
def _write_beside_leaf(tools: Tools, genome: Genome, subtree: int, at: int) -> int:
    """Write the subtree and a leaf into the piece, in either order. Gives where they end."""
    end = after(genome, subtree, 1)
    if chance(tools.stream, 50):
        return _write_leaf(tools, genome, copy_nodes(genome, subtree, end, tools.piece, at))
    return copy_nodes(genome, subtree, end, tools.piece, _write_leaf(tools, genome, at))


@part
def decide(tools: Tools, genome: Genome, at: int) -> None:
    """The subtree is compared with a leaf, and that chooses between two constants, as a sign does."""
    piece = tools.piece
    piece[0], piece[1] = IF, LT if chance(tools.stream, 75) else EQ
    length = _write_beside_leaf(tools, genome, at, 2)
    piece[length], piece[length + 1] = pick(tools, CONSTANT_BAG), pick(tools, CONSTANT_BAG)
    put(tools, genome, at, length + 2)


@part
def guard(tools: Tools, genome: Genome, at: int) -> None:
    """A comparison of two leaves chooses between the subtree and another leaf."""
    tools.piece[0], tools.piece[1] = IF, LT if chance(tools.stream, 60) else EQ
    length = _write_leaf(tools, genome, _write_leaf(tools, genome, 2))
    put(tools, genome, at, _write_beside_leaf(tools, genome, at, length))


@part
def change_node(tools: Tools, genome: Genome, at: int) -> None:
    """Another leaf, or another function of as many operands."""
    for _ in range(8):
        node = random_leaf(tools, genome) if genome[at] >= LEAF else pick(tools, FUNCTION_BAG)
        if node != genome[at] and arity(node) == arity(genome[at]):
            genome[at] = node
            return
    regrow(tools, genome, at)


@part
def hoist(tools: Tools, genome: Genome, at: int) -> None:
    """A function gives way to one of the subtrees below it."""
    for _ in range(8):
        if genome[at] < LEAF:
            inner = at + 1 + below(tools.stream, after(genome, at, 1) - at - 1)
            put(tools, genome, at, copy_nodes(genome, inner, after(genome, inner, 1), tools.piece, 0))
            return
        at = random_place(tools.stream, genome)


@part
def graft(tools: Tools, genome: Genome, at: int, donor: Genome) -> None:
    start = random_place(tools.stream, donor)
    put(tools, genome, at, copy_nodes(donor, start, after(donor, start, 1), tools.piece, 0))


@part
def mend(tools: Tools, genome: Genome) -> None:
    """Replace the nodes that read what the team does not have. Such a look-up gives way to its cue."""
    at = NODES
    while at < genome[END]:
        if fits(genome, genome[at]):
            at += 1
        elif genome[at] < LEAF:
            splice(genome, at, at + 1, tools.piece, 0)
        else:
            node = random_leaf(tools, genome)
            genome[at] = node if node >= LEAF else pick(tools, INPUT_BAG)
