"""The arrays that the lanes executor takes. A set of lanes is a whole number with a bit for each."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Floats, Ints

from ..rule_program import TAKE

LANES = 64
# Further ops. LOAD copies input `a` to a row. STORE writes a register. ASKED ends a step that asks for nothing.
LOAD, STORE, ASKED = range(TAKE + 1, TAKE + 4)
# The operand of a TAKE that has none.
NO_ROW = 2**32 - 1

Records = NDArray[Any]
Bits = NDArray[np.uint64]


def record(**fields: Any) -> np.dtype[Any]:
    """A type whose values have these attributes, in a kernel and in plain Python alike.

    NumPy does not align one such record within another, so there a flag takes eight bytes too.
    """
    described = [(name, *kind) if isinstance(kind, tuple) else (name, kind) for name, kind in fields.items()]
    return np.dtype((np.record, np.dtype(described, align=True)))


# `to`, `a`, `b` and `c` are rows. RULE and WHEN go on at `skip_to` if no lane is left. A RULE with a `guard` keeps the
# lanes whose token in channel `a` is one of the guard's. `memory` is a container's number, or a CALL's address.
INSTRUCTION = record(op="u4", to="u4", a="u4", b="u4", c="u4", skip_to="u4", guard="u8", memory="u8", value="f8")
# A container in use. It shows itself in the rows from `row` on, and is full at `limit` items.
CONTAINER = record(kind="u4", row="u4", limit="i8")
# Where each program's instructions, containers and first values end. Its outputs are in the rows from `output` on.
EXTENT = record(instructions="i8", containers="i8", rows="i8", output="i8")
# Where a container's items are, in each lane. A slot of a dict is free unless it has the present `epoch`.
STATE = record(number="u4", mask="u4", epoch="i8", heads=("i8", LANES), sizes=("i8", LANES))
SLOT = record(key="f8", value="f8", epoch="i8")
# A step of one episode that is judged or watched: its row in the batch, and its place in the block.
CASE = record(row="i8", step="i8", lane="u8")


class Wired(NamedTuple):
    """Programs, a row of each array for each. An episode begins with `first_values` in the first rows."""

    extents: Records
    code: Records
    containers: Records
    first_values: Floats


class Block(NamedTuple):
    """Episodes side by side. They come in groups of as many as there are lanes, and those of a group end together.

    Each array but `cases` has a row for each step. `tokens` has the lanes of each token of each channel.
    """

    begins: NDArray[np.bool_]
    running: Bits
    asked: Bits
    inputs: Floats
    answers: Floats
    tokens: Bits
    cases: Records
    tolerance: float
    # The steps of its longest episode.
    longest: int
    # Of a recording whose agent reads its reward: that of each step, lane and action, and the row that is fed it.
    rewards: Floats = np.zeros((0, 0, 0))
    reward_row: int = -1


class Workspace(NamedTuple):
    rows: Floats
    states: Records
    cells: Floats
    slots: Records


class Results(NamedTuple):
    """`wrong` has lanes by step and program. `seen` has the values of the `watched` rows by program and case."""

    wrong: Bits
    watched: Ints
    seen: Floats


def new_workspace(rows: int, containers: int, most_items: int, lanes: int) -> Workspace:
    """A dict needs twice as many slots as it has items. Memory that is never touched is never taken."""
    room = 1 << (2 * most_items - 1).bit_length()
    states = np.zeros(containers, STATE)
    states["number"], states["mask"] = np.arange(containers), room - 1
    shape = (containers, room, lanes)
    return Workspace(_aligned_rows(rows), states, np.zeros(shape), np.zeros(shape, SLOT))


def _aligned_rows(count: int) -> Floats:
    """A vector that straddles two cache lines takes twice as long."""
    spare = np.zeros((count + 1) * LANES)
    first = -spare.ctypes.data % 64 // spare.itemsize
    return spare[first : first + count * LANES].reshape(count, LANES)
