"""Epsilon-lexicase selection, on cases whose losses are numbers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Ints

from ...runtime.jit import bare
from ...runtime.lanes.forms import Records
from ...search.tuning import Tuning
from .. import chance
from ..chance import below, uniform
from .selection import DICE, MOST_CASES

Losses = NDArray[np.float32]


class GradedLexicase(NamedTuple):
    """Programs with the same losses are a group, and `losses` has a row for each case and a column for each group.

    Group i is `members[starts[i]:starts[i + 1]]`, smallest first. `least_sizes` has the size of that one.
    """

    losses: Losses
    epsilons: Losses
    members: Ints
    starts: Ints
    least_sizes: Ints
    size_cut: float
    parsimony: float
    seed: int

    def choose(self, chosen: Ints, first: int, stop: int) -> None:
        _select(*self, chosen, first, stop, np.empty(len(self.least_sizes), np.int64), np.empty(1, DICE))


def graded_lexicase(losses: Losses, sizes: Ints, tuning: Tuning, seed: int, *, lenient: bool = False) -> GradedLexicase:
    """`losses` are finite, with a row for each program. If `lenient`, a case's epsilon is its median deviation."""
    # Rows are told apart by one number. Should two that differ ever share it, they only share their chances.
    weights = np.arange(1, losses.shape[1] + 1, dtype=np.uint32) * np.uint32(0x9E3779B1)
    bits = losses.view(np.uint32)
    marks = np.einsum("pc,c->p", bits ^ (bits >> 16), weights ^ (weights >> 15))
    members = np.lexsort((sizes, marks))
    starts = np.flatnonzero(np.concatenate(([True], np.diff(marks[members]) != 0, [True])))
    of_groups = losses[members[starts[:-1]]]
    by_case = np.ascontiguousarray(of_groups[:, (of_groups != of_groups[0]).any(axis=0)].T)
    epsilons = np.zeros(len(by_case), np.float32)
    if lenient and len(by_case):
        epsilons = np.median(abs(by_case - np.median(by_case, axis=1, keepdims=True)), axis=1)
    least_sizes = sizes[members[starts[:-1]]]
    return GradedLexicase(by_case, epsilons, members, starts, least_sizes, tuning.size_cut, tuning.parsimony, seed)


@bare
def _select(
    losses: Losses,
    epsilons: Losses,
    members: Ints,
    starts: Ints,
    least_sizes: Ints,
    size_cut: float,
    parsimony: float,
    seed: int,
    chosen: Ints,
    first: int,
    stop: int,
    pool: Ints,
    all_dice: Records,
) -> None:
    dice = all_dice[0]
    for child in range(first, stop):
        chance.start(dice, seed, child)
        limit, left = least_sizes[below(dice, len(pool))] if uniform(dice) < size_cut else 1 << 30, 0
        for group in range(len(pool)):
            pool[left] = group
            left += least_sizes[group] <= limit
        for _ in range(min(MOST_CASES, 8 * len(losses))):
            if left == 1:
                break
            case, least, kept = below(dice, len(losses)), np.float32(np.inf), 0
            row = losses[case]
            for place in range(left):
                least = min(least, row[np.uint64(pool[place])])
            for place in range(left):
                group = pool[np.uint64(kept)] = pool[place]
                kept += row[np.uint64(group)] <= least + epsilons[case]
            left = kept
        group = pool[below(dice, left)]
        place = 0 if uniform(dice) < parsimony else below(dice, starts[group + 1] - starts[group])
        chosen[child] = members[starts[group] + place]
