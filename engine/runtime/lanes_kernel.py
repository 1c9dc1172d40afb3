"""The executor of programs with chosen memories. `execution.py` builds its arguments."""

import math

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Floats, Ints

from ..memories.bid_list import NO_OP
from ..memories.choosable import MAX_ITEMS, MAX_MEMORIES, MOST_SHOWN
from . import lanes as step_of
from .batch import LOG_ACTION, LOG_ANSWER, LOG_READ, Batch
from .jit import bare, part
from .wired import LANES, Wired, cells_for

Marks = NDArray[np.bool_]

# Long episodes run in fewer lanes, so that a memory never has room for many more items than this.
_MOST_ITEMS_AT_ONCE = 250_000


def play(program: Wired, batch: Batch, reached: Ints, wrong: Marks, log: Floats) -> None:
    """As `kernel.play`, for one program. A row of the log ends with the values of its roles."""
    lengths = np.diff(batch.starts)
    room = min(int(lengths.max()), MAX_ITEMS)
    lanes = max(1, min(LANES, len(lengths), _MOST_ITEMS_AT_ONCE // room))
    registers = np.zeros((program.width + len(program.code) + 1, LANES))
    cells = np.empty((len(program.memories), cells_for(room, lanes)))
    shown = np.zeros((MOST_SHOWN * MAX_MEMORIES, LANES))
    marks = wrong[0] if len(wrong) else np.zeros(len(batch.answers), bool)
    longest_first = np.argsort(-lengths, kind="stable")
    play_lanes(program, batch, longest_first, lanes, registers, cells, shown, reached[0], marks, log)


@part
def _log_step(row: Floats, program: Wired, registers: Floats, lane: int) -> None:
    row[LOG_ACTION], row[LOG_ANSWER] = NO_OP, registers[program.taps[0], lane]
    for register in range(program.width):
        row[LOG_READ + register] = registers[register, lane]
    for role in range(len(program.taps)):
        row[LOG_READ + program.width + role] = registers[program.taps[role], lane]


@part
def _right_before_a_mistake(answers: Floats, wrong: Marks) -> int:
    right = 0
    for step in range(len(answers)):
        if wrong[step]:
            break
        right += not math.isnan(answers[step])
    return right


@bare
def play_lanes(
    program: Wired,
    batch: Batch,
    longest_first: Ints,
    most_lanes: int,
    registers: Floats,
    cells: Floats,
    shown: Floats,
    reached: Ints,
    wrong: Marks,
    log: Floats,
) -> None:
    starts, answers = batch.starts, batch.answers
    for first in range(0, len(longest_first), most_lanes):
        episodes = longest_first[first : first + most_lanes]
        lanes, longest = len(episodes), starts[episodes[0] + 1] - starts[episodes[0]]
        room = min(longest, MAX_ITEMS)
        step_of.clear(program.memories, registers, cells, room, lanes)
        for step in range(longest):
            while starts[episodes[lanes - 1]] + step >= starts[episodes[lanes - 1] + 1]:
                lanes -= 1
            for lane in range(lanes):
                for column in range(batch.inputs.shape[1]):
                    registers[column, lane] = batch.inputs[starts[episodes[lane]] + step, column]
            step_of.compute(
                program.code, program.values, program.width, program.memories, registers, cells, room, lanes
            )
            for lane in range(lanes):
                at = starts[episodes[lane]] + step
                if not math.isnan(answers[at]):
                    wrong[at] = not abs(registers[program.taps[0], lane] - answers[at]) <= batch.tolerance
                if len(log):
                    _log_step(log[at], program, registers, lane)
            step_of.update(program.memories, registers, cells, shown, room, lanes)
    for episode in range(len(reached)):
        begin, end = starts[episode], starts[episode + 1]
        reached[episode] = _right_before_a_mistake(answers[begin:end], wrong[begin:end])
