"""A memo of a program's steps, keyed on all that it reads, so that each distinct case is computed once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Floats

from .jit import hot_part, inline

Bits = NDArray[np.uint64]


class Memo(NamedTuple):
    """A slot holds a case of the program numbered `owners[slot] - 1`, with its action, output and next states."""

    shift: np.uint64
    owners: NDArray[np.int32]
    keys: Bits
    actions: NDArray[np.int32]
    results: Floats


@inline
def new_memo(steps: int, most_reads: int, most_states: int) -> Memo:
    bits = 12 if steps > 2000 else 9
    slots = 1 << bits
    keys, results = np.empty((slots, most_reads), np.uint64), np.empty((slots, 1 + most_states))
    return Memo(np.uint64(64 - bits), np.zeros(slots, np.int32), keys, np.empty(slots, np.int32), results)


@hot_part
def slot_of(read: Bits, width: int, shift: np.uint64) -> np.uint64:
    digest = np.uint64(0)
    for column in range(width):
        digest = (digest ^ read[column] ^ (digest >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
    return digest >> shift


@hot_part
def holds(keys: Bits, slot: np.uint64, read: Bits, width: int) -> bool:
    same = True
    for column in range(width):
        same &= keys[slot, column] == read[column]
    return same
