"""From a batch of episodes to a block of them, side by side."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Floats, Ints

from ..jit import bare
from .bits import ONE
from .forms import CASE, LANES, Block

# The most tokens in a channel. A guard has a bit for each.
MOST_TOKENS = 32
NO_TOKEN = -1


class Steps(NamedTuple):
    """Episodes end to end, as programs read them. Episode i has the rows from `starts[i]` up to `starts[i + 1]`.

    `answers` has a column for each output, and `tokens` for each channel. `is_case` marks the rows to judge or watch.
    """

    inputs: Floats
    answers: Floats
    is_case: NDArray[np.bool_]
    tokens: NDArray[np.int8]
    starts: Ints
    tolerance: float


def block_of(steps: Steps, episodes: Ints) -> Block:
    """The block of these episodes. Where one is far longer than the rest, it has fewer lanes, and so less padding."""
    lengths = steps.starts[episodes + 1] - steps.starts[episodes]
    order = np.argsort(-lengths, kind="stable")
    total, longest = int(lengths.sum()), int(lengths[order[0]])
    lanes = min(LANES, len(episodes), max(1, (4 * total + 100_000) // longest))
    count = int(lengths[order[::lanes]].sum())
    block = Block(
        np.zeros(count, bool),
        np.zeros(count, np.uint64),
        np.zeros(count, np.uint64),
        np.zeros((count, steps.inputs.shape[1], lanes)),
        np.zeros((count, steps.answers.shape[1], lanes)),
        np.zeros((count, steps.tokens.shape[1], MOST_TOKENS), np.uint64),
        np.empty(total, CASE),
        steps.tolerance,
        longest,
    )
    return block._replace(cases=block.cases[: _fill(block, steps, episodes[order])])


@bare
def _fill(block: Block, steps: Steps, longest_first: Ints) -> int:
    """Gives the number of cases."""
    starts, lanes, step, cases = steps.starts, block.inputs.shape[2], 0, 0
    for first in range(0, len(longest_first), lanes):
        block.begins[step] = True
        for left in range(starts[longest_first[first] + 1] - starts[longest_first[first]], 0, -1):
            for lane in range(min(lanes, len(longest_first) - first)):
                episode, bit = longest_first[first + lane], ONE << np.uint64(lane)
                row = starts[episode + 1] - left
                if row < starts[episode]:
                    break
                block.running[step] |= bit
                for column in range(steps.inputs.shape[1]):
                    block.inputs[step, column, lane] = steps.inputs[row, column]
                for channel in range(steps.tokens.shape[1]):
                    if steps.tokens[row, channel] != NO_TOKEN:
                        block.tokens[step, channel, steps.tokens[row, channel]] |= bit
                if steps.is_case[row]:
                    block.asked[step] |= bit
                    for output in range(steps.answers.shape[1]):
                        block.answers[step, output, lane] = steps.answers[row, output]
                    case = block.cases[cases]
                    case.row, case.step, case.lane = row, step, lane
                    cases += 1
            step += 1
    return cases
