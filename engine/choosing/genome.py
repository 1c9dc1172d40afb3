"""A team as one row of whole numbers, which is how the kernels breed and score it.

A row holds where its nodes end, the kind and the gene of the memory in each slot, and then all its trees in prefix
order: the output's, then MOST_ROLES for each slot, then those of any further outputs. A role that is not there has
the one node VOID, and the rest of the row is VOID too.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..memories import CHOOSABLE_KINDS
from ..memories.choosable import MAX_MEMORIES, MOST_ROLES, MOST_SHOWN
from ..runtime.jit import part
from .naming import TEAM_FUNCTIONS

Genome = NDArray[np.int32]
Genomes = NDArray[np.int32]

END, KINDS, GENES, NODES = 0, 1, 1 + MAX_MEMORIES, 1 + 2 * MAX_MEMORIES
TREES = 1 + MAX_MEMORIES * MOST_ROLES
EMPTY = -1

# A node is an op; or LOOK plus a slot; or LEAF plus a register. The registers hold what the slots show, then a zero,
# and from FIRST_INPUT on the alphabet's leaves.
LOOK = 32
LEAF = LOOK + MAX_MEMORIES
VOID = LEAF + MAX_MEMORIES * MOST_SHOWN
FIRST_INPUT = VOID + 1

_ARITIES = np.zeros(LEAF + 1, np.int64)
_ARITIES[LOOK:LEAF] = 1
for _function in TEAM_FUNCTIONS.values():
    _ARITIES[_function.op] = len(_function.takes)

# By the number of a kind. The last entry is that of EMPTY.
ROLE_COUNTS = np.array([len(kind.role_parts) for kind in CHOOSABLE_KINDS.values()] + [0])
SHOWN_COUNTS = np.array([len(kind.shown_parts) for kind in CHOOSABLE_KINDS.values()] + [0])
LOOKS_UP = np.array([bool(kind.function) for kind in CHOOSABLE_KINDS.values()] + [False])
MOST_GENES = np.array([kind.gene_rule.most for kind in CHOOSABLE_KINDS.values()] + [0])


def padded(numbers: Sequence[int], length: int) -> Genome:
    genome = np.full(length, VOID, np.int32)
    genome[: len(numbers)] = numbers
    return genome


def numbers_of(genome: Genome) -> list[int]:
    """Without the padding."""
    numbers: list[int] = genome[: genome[END]].tolist()
    return numbers


@part
def arity(node: int) -> int:
    return int(_ARITIES[node if node < LEAF else LEAF])


@part
def slot_read_by(node: int) -> int:
    """The slot of the memory that a node reads, or EMPTY."""
    if LOOK <= node < LEAF:
        return node - LOOK
    return (node - LEAF) // MOST_SHOWN if LEAF <= node < VOID else EMPTY


@part
def fits(genome: Genome, node: int) -> bool:
    """Whether the team has what this node reads."""
    slot = slot_read_by(node)
    if slot == EMPTY:
        return True
    kind = genome[KINDS + slot]
    return bool(LOOKS_UP[kind] if node < LEAF else (node - LEAF) % MOST_SHOWN < SHOWN_COUNTS[kind])


@part
def after(genome: Genome, at: int, trees: int) -> int:
    """Where so many trees end, from the node at `at` on."""
    while trees:
        trees += arity(genome[at]) - 1
        at += 1
    return at


@part
def role_start(genome: Genome, slot: int, role: int) -> int:
    return after(genome, NODES, 1 + slot * MOST_ROLES + role)


@part
def copy_nodes(source: Genome, start: int, stop: int, target: Genome, at: int) -> int:
    """Gives where the copy ends."""
    for offset in range(stop - start):
        target[at + offset] = source[start + offset]
    return at + stop - start


@part
def splice(genome: Genome, start: int, stop: int, piece: Genome, length: int) -> bool:
    """Put the piece in the place of the nodes from `start` to `stop`, if the row has room for it."""
    end, growth = genome[END], length - (stop - start)
    if end + growth > len(genome):
        return False
    if growth > 0:
        for at in range(end - 1, stop - 1, -1):
            genome[at + growth] = genome[at]
    else:
        copy_nodes(genome, stop, end, genome, stop + growth)
    copy_nodes(piece, 0, length, genome, start)
    genome[END] = end + growth
    return True


@part
def empty_slot(genome: Genome, slot: int, piece: Genome) -> None:
    genome[KINDS + slot], genome[GENES + slot] = EMPTY, 0
    for role in range(MOST_ROLES):
        piece[role] = VOID
    start = role_start(genome, slot, 0)
    splice(genome, start, after(genome, start, MOST_ROLES), piece, MOST_ROLES)


@part
def drop_unused_memories(genome: Genome, piece: Genome) -> None:
    """Empty the slots that the outputs cannot reach."""
    used, searched = _slots_read(genome, NODES, after(genome, NODES, 1)), 0
    used |= _slots_read(genome, after(genome, NODES, TREES), genome[END])
    while used != searched:
        for slot in range(MAX_MEMORIES):
            if (used & ~searched) >> slot & 1:
                searched |= 1 << slot
                start = role_start(genome, slot, 0)
                used |= _slots_read(genome, start, after(genome, start, MOST_ROLES))
    for slot in range(MAX_MEMORIES):
        if genome[KINDS + slot] != EMPTY and not used >> slot & 1:
            empty_slot(genome, slot, piece)


@part
def _slots_read(genome: Genome, start: int, stop: int) -> int:
    """A bit for each."""
    slots = 0
    for at in range(start, stop):
        if slot_read_by(genome[at]) != EMPTY:
            slots |= 1 << slot_read_by(genome[at])
    return slots


@part
def node_count(genome: Genome) -> int:
    count = 0
    for at in range(NODES, genome[END]):
        count += genome[at] != VOID
    return count
