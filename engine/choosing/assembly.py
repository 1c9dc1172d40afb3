"""From a genome to the arrays that `runtime.lanes` runs, compiled."""

from typing import NamedTuple

import numpy as np

from memgp.tasks.episode import Floats, Ints

from ..memories.choosable import MAX_MEMORIES, MOST_ROLES, MOST_SHOWN
from ..runtime.jit import inline, part
from ..runtime.program import LOOK_UP, Code
from ..runtime.wired import FIRST_READ, FIRST_TAP, GENE, KIND, LANES, MEMORY_COLUMNS, READS
from .genome import EMPTY, END, FIRST_INPUT, GENES, KINDS, LEAF, LOOK, NODES, SHOWN_COUNTS, Genome, after, arity

# The register of the first input. The conditions and the constants follow the inputs.
FIRST_FEATURE = FIRST_INPUT - LEAF


class Bench(NamedTuple):
    """Room to assemble and run one team at a time. `loads` lists the inputs and conditions that the team reads."""

    code: Code
    values: Floats
    memories: Ints
    loads: Ints
    stack: Ints
    registers: Floats
    shown: Floats
    features: int
    width: int


class Assembled(NamedTuple):
    """How much of the bench a team fills. Its first `driving` instructions serve the memories; the rest, the output."""

    driving: int
    instructions: int
    memories: int
    loads: int
    output: int


@inline
def new_bench(row_length: int, features: int, constants: Floats) -> Bench:
    width = FIRST_FEATURE + features + len(constants)
    registers = np.zeros((width + row_length, LANES))
    for index in range(len(constants)):
        for lane in range(LANES):
            registers[FIRST_FEATURE + features + index, lane] = constants[index]
    return Bench(
        np.empty((row_length, 4), np.uint32),
        np.empty(row_length),
        np.empty((MAX_MEMORIES, MEMORY_COLUMNS), np.int64),
        np.empty(row_length, np.int64),
        np.empty(row_length, np.int64),
        registers,
        np.zeros((MOST_SHOWN * MAX_MEMORIES, LANES)),
        features,
        width,
    )


@part
def _memory_number(genome: Genome, slot: int) -> int:
    number = 0
    for earlier in range(slot):
        number += genome[KINDS + earlier] != EMPTY
    return number


@part
def _note_load(loads: Ints, count: int, feature: int) -> int:
    for known in range(count):
        if loads[known] == feature:
            return count
    loads[count] = feature
    return count + 1


@part
def assemble(genome: Genome, bench: Bench) -> Assembled:
    code, stack = bench.code, bench.stack
    output_end, driving, emitted, loads, top = after(genome, NODES, 1), 0, 0, 0, 0
    # Read backwards, each function finds its operands on the stack. In the end the stack holds every tree's tap.
    for at in range(genome[END] - 1, NODES - 1, -1):
        node = genome[at]
        if node >= LEAF:
            stack[top] = node - LEAF
            if FIRST_INPUT <= node < FIRST_INPUT + bench.features:
                loads = _note_load(bench.loads, loads, node - FIRST_INPUT)
        else:
            code[emitted, 0] = node if node < LOOK else LOOK_UP
            bench.values[emitted] = 0 if node < LOOK else _memory_number(genome, node - LOOK)
            for operand in range(3):
                code[emitted, 1 + operand] = stack[top - 1 - operand] if operand < arity(node) else 0
            top -= arity(node)
            stack[top] = bench.width + emitted
            emitted += 1
        top += 1
        if at == output_end:
            driving = emitted
    memories = 0
    for slot in range(MAX_MEMORIES):
        if genome[KINDS + slot] != EMPTY:
            row = bench.memories[memories]
            row[KIND], row[GENE] = genome[KINDS + slot], genome[GENES + slot]
            row[FIRST_READ], row[READS] = slot * MOST_SHOWN, SHOWN_COUNTS[row[KIND]]
            for role in range(MOST_ROLES):
                row[FIRST_TAP + role] = stack[top - 2 - slot * MOST_ROLES - role]
            memories += 1
    return Assembled(driving, emitted, memories, loads, stack[top - 1])
