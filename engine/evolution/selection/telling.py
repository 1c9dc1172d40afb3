"""Credit for a telling state: a case is passed if the other cases that share its state vote for its answer.

So a remainder, say, can be found before the output that reads it.
"""

import numpy as np

from memgp.tasks.episode import Floats, Ints

from ...runtime.jit import bare
from ...runtime.lanes.bits import ONE
from ...runtime.lanes.forms import Bits, Block, Records

MOST_CLASSES = 8
_BUCKETS = 1024
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


def outvoted(block: Block, states: Floats, classes: int) -> Bits:
    """Lanes by step and program. `states` has values by program and case, to which the step's inputs are added."""
    cases = block.cases
    steps, lanes = cases["step"], cases["lane"].astype(np.int64)
    _, situations = np.unique(block.inputs[steps, :, lanes], axis=0, return_inverse=True)
    answers = np.clip(block.answers[steps, 0, lanes], 0, classes - 1).astype(np.int64)
    wrong, votes = np.zeros((len(block.asked), len(states)), np.uint64), np.zeros((_BUCKETS, classes), np.int64)
    _vote(cases, situations.ravel(), answers, states.view(np.uint64), votes, np.empty(len(cases), np.int64), wrong)
    return wrong


@bare
def _vote(cases: Records, situations: Ints, answers: Ints, states: Bits, votes: Ints, buckets: Ints, wrong: Bits) -> None:
    """States that share a bucket by chance vote together, which is only noise."""
    for program in range(len(states)):
        for case in range(len(cases)):
            mark = np.uint64(situations[case])
            for part in range(states.shape[2]):
                mark = (mark ^ (mark >> np.uint64(29)) ^ (states[program, case, part] >> np.uint64(32))) * _SPREAD
            buckets[case] = mark >> np.uint64(54)
            votes[buckets[case], answers[case]] += 1
        for case in range(len(cases)):
            others_agreeing, is_outvoted = votes[buckets[case], answers[case]] - 1, False
            for answer in range(votes.shape[1]):
                is_outvoted |= answer != answers[case] and votes[buckets[case], answer] >= others_agreeing
            wrong[cases[case].step, program] |= np.uint64(is_outvoted) * ONE << cases[case].lane
        for case in range(len(cases)):
            votes[buckets[case], answers[case]] = 0
