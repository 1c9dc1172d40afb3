"""A program whose agent chose its memories, as the arrays that the lanes kernel takes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Floats, Ints

from ..memories import CHOOSABLE_KINDS
from ..memories.choosable import HEADER, MOST_ROLES

# The most episodes that run side by side.
LANES = 32
# The columns of a memory's row: its kind's number, its gene, the first register in which it shows itself, in how
# many it does, and the taps of its roles.
KIND, GENE, FIRST_READ, READS, FIRST_TAP = range(5)
MEMORY_COLUMNS = FIRST_TAP + MOST_ROLES

KIND_NUMBERS = {kind: number for number, kind in enumerate(CHOOSABLE_KINDS)}
_MOST_CELLS_PER_ITEM = max(kind.compiled.cells_per_item for kind in CHOOSABLE_KINDS.values())


class Wired(NamedTuple):
    """Instruction i writes register `width + i`. The register after the last stays 0, and stands for absent taps."""

    code: NDArray[np.uint32]
    values: Floats
    memories: Ints
    taps: Ints
    width: int


def cells_for(room: int, lanes: int) -> int:
    """The cells that a memory of any kind needs, to hold `room` items in each of so many lanes."""
    return lanes * (HEADER + _MOST_CELLS_PER_ITEM * room)
