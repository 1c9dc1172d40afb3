"""A linear program as genes, compiled: drawing one, and finding those that matter.

A gene is (target register, op, source). A source indexes one array: registers, then inputs, then constants.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Floats

from ...functions.builtin import COPY, DIV
from ...memories.bid_list import Wiring
from ...runtime.jit import inline, jit

Genes = NDArray[np.uint16]


class Alphabet(NamedTuple):
    """What genes are made of.

    A mix is the cumulative odds of `R = constant`, `R op= R`, `R op= input` and `R op= constant`.
    """

    registers: int
    outputs: int
    inputs: int
    constants: Floats
    first_mix: Floats
    mutation_mix: Floats
    wiring: Wiring


@inline
def draw_gene(alphabet: Alphabet, mix: Floats, gene: Genes) -> None:
    first_constant = alphabet.registers + alphabet.inputs
    kind = np.random.random() * mix[-1]
    gene[0] = np.random.randint(alphabet.registers)
    gene[1] = COPY if kind < mix[0] else np.random.randint(DIV + 1)
    if mix[0] <= kind < mix[1]:
        gene[2] = np.random.randint(alphabet.registers)
    elif mix[1] <= kind < mix[2]:
        gene[2] = alphabet.registers + np.random.randint(alphabet.inputs)
    else:
        gene[2] = first_constant + np.random.randint(len(alphabet.constants))


@jit
def live_genes(alphabet: Alphabet, genes: Genes, length: int, kept: Genes) -> int:
    """Copy the genes that can reach an output. Registers carry over, so this takes a fixed point."""
    needed = (1 << alphabet.outputs) - 1
    while True:
        live, count = needed, 0
        for at in range(length - 1, -1, -1):
            target, op, source = int(genes[at, 0]), genes[at, 1], int(genes[at, 2])
            if live >> target & 1:
                count += 1
                kept[-count, 0], kept[-count, 1], kept[-count, 2] = target, op, source
                if op == COPY:
                    live &= ~(1 << target)
                if source < alphabet.registers:
                    live |= 1 << source
        if live | needed == needed:
            return count
        needed |= live
