"""A genome: a program's memories, each in a slot, and the nodes of all its rules in prefix order.

A rule is a tree too. Its root is its effect, and its first child is its condition.
"""

from typing import Any

import numpy as np

from memgp.tasks.environments.spaces import MAX_OUTPUTS

from ...memories import CHOOSABLE_KINDS
from ...memories.choosable import MAX_MEMORIES
from ...runtime.jit import part
from ...runtime.lanes.forms import Records, record

# One record of GENOME, and an array of them.
Genome = Any
Genomes = Records

# The outputs have the first slots.
SLOTS, ROOM = MAX_OUTPUTS + MAX_MEMORIES, 768
EMPTY = -1

# The ops below these are functions. TRUE is the condition of a rule that has none, and OWN calls a user's function.
INPUT, TRUE, OWN = range(100, 103)
# These read the memory in the slot `index`. SHOWN gives the value that the memory shows at `part`.
SHOWN, LOOK_UP, POP = range(103, 106)
# These begin a rule. After the condition, WRITE has a value and perhaps a key, and ADD_TO has a key and a value.
WRITE, ADD_TO, DROP = range(106, 109)

# A rule's `guard` has a bit for each token of the channel `part` on which it fires. 0 stands for always.
NODE = record(op="i2", arity="i2", index="i2", part="i2", guard="i8", value="f8")
MEMORY = record(kind="i8", modulus="i8", capacity="i8", start="f8")
# `length` counts the nodes in use, and `node_count` those that people count.
# A genome `is_broken` if a change went wrong.
GENOME = record(length="i8", node_count="i8", memories=(MEMORY, SLOTS), nodes=(NODE, ROOM), is_broken="i8")

KINDS = list(CHOOSABLE_KINDS.values())
_OPERATIONS = [(kind.shown_parts, kind.is_keyed, bool(kind.takes), bool(kind.looks_up)) for kind in KINDS]
# By the number of a kind. Kinds of one shape have the same operations, so one can stand for another.
SHAPES = np.array([_OPERATIONS.index(operations) for operations in _OPERATIONS])


def new_genomes(count: int) -> Genomes:
    return np.zeros(count, GENOME)


def copy_into(target: Genome, source: Genome) -> None:
    """Only the nodes in use are copied."""
    target.length, target.node_count, target.memories = source.length, source.node_count, source.memories
    target.nodes[: source.length] = source.nodes[: source.length]


def gathered(genomes: Any) -> Genomes:
    """Copies of some genomes, as an array."""
    copies = new_genomes(len(genomes))
    for copy, genome in zip(copies, genomes, strict=True):
        copy_into(copy, genome)
    return copies


def key_of(genome: Genome) -> bytes:
    """Genomes with one key are the same program."""
    return bytes(genome.memories.tobytes() + genome.nodes[: genome.length].tobytes())


@part
def subtree_end(genome: Genome, at: int) -> int:
    missing = 1
    while missing:
        missing += genome.nodes[at].arity - 1
        at += 1
    return at


@part
def splice(genome: Genome, start: int, stop: int, source: Genome, first: int, last: int) -> None:
    """The nodes from `start` up to `stop` give way to those of another genome from `first` up to `last`."""
    nodes, shift, tail = genome.nodes, last - first - (stop - start), genome.length - stop
    if source.is_broken or genome.length + shift > ROOM:
        genome.is_broken = True
        return
    for moved in range(tail if shift else 0):
        at = genome.length - 1 - moved if shift > 0 else stop + moved
        nodes[at + shift] = nodes[at]
    for at in range(first, last):
        nodes[start + at - first] = source.nodes[at]
    genome.length += shift


@part
def tidy(genome: Genome, live: int, unreadable: int) -> None:
    """Drop the rules and memories that cannot reach the `live` slots, and count the size. Sets of slots are bits."""
    nodes, known, is_kept, used = genome.nodes, -1, False, live
    while live != known:
        known, reads, changes = live, 0, 0
        # Backwards, so that a rule's root comes after all that the rule reads.
        for at in range(genome.length - 1, -1, -1):
            node = nodes[at]
            if node.op >= POP:
                changes |= 1 << node.index
            if node.op >= WRITE:
                node.value = changes & live == 0
                live |= 0 if node.value else reads
                genome.is_broken |= reads & unreadable != 0
                reads = changes = 0
            elif node.op >= SHOWN:
                reads |= 1 << node.index
    length = genome.node_count = 0
    for at in range(genome.length):
        node = nodes[at]
        if node.op >= WRITE:
            is_kept = node.value == 0
        if is_kept:
            used |= 1 << node.index if node.op >= SHOWN else 0
            genome.node_count += node.op != TRUE
            nodes[length] = node
            length += 1
    genome.length = length
    for slot in range(SLOTS):
        if not used >> slot & 1:
            memory = genome.memories[slot]
            memory.kind, memory.modulus, memory.capacity, memory.start = EMPTY, 0, 0, 0.0
