"""Lexicase selection on a table of losses, with a row for each team and a column for each case."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Ints

from ..runtime.jit import bare, jit, part
from .drawing import Stream, below, chance

Losses = NDArray[np.float32]


class Ranking(NamedTuple):
    """Teams with the same losses are a group. Only the cases that tell groups apart are kept.

    `losses` has a row for each case and a column for each group. The members of group i are
    `members[starts[i]:starts[i + 1]]`, and `smallest[i]` is one of them.
    """

    losses: Losses
    members: Ints
    starts: Ints
    smallest: Ints


def ranking_of(losses: Losses, sizes: Ints) -> Ranking:
    if not len(losses):
        return Ranking(losses, sizes, sizes, sizes)
    # Rows are told apart by one number. Should two that differ ever share it, they only share their chances.
    marks = _marks(losses.view(np.uint32))
    members = np.lexsort((sizes, marks))
    marks = marks[members]
    starts = np.flatnonzero(np.concatenate(([True], marks[1:] != marks[:-1], [True])))
    smallest = members[starts[:-1]]
    by_case = np.empty((losses.shape[1], len(smallest)), np.float32)
    count = _write_telling_cases(losses, smallest, by_case)
    return Ranking(by_case[:count], members, starts, smallest)


@bare
def _write_telling_cases(losses: Losses, teams: Ints, by_case: Losses) -> int:
    """Write a row for each case on which these teams differ. Gives their number."""
    count = 0
    for case in range(losses.shape[1]):
        row, differs = by_case[count], False
        for place in range(len(teams)):
            row[place] = losses[np.uint64(teams[place]), case]
            differs |= row[place] != row[0]
        count += differs
    return count


@jit
def _marks(bits: NDArray[np.uint32]) -> NDArray[np.uint64]:
    weights, marks = np.empty(bits.shape[1], np.uint32), np.empty(len(bits), np.uint64)
    stream = np.empty(1, np.uint64)
    stream[0] = 0
    for case in range(len(weights)):
        weights[case] = below(stream, 1 << 32)
    for team in range(len(bits)):
        mark = np.uint64(0)
        for case in range(len(weights)):
            mark += np.uint64(bits[team, case]) * np.uint64(weights[case])
        marks[team] = mark
    return marks


@part
def select(ranking: Ranking, stream: Stream, pool: Ints, order: Ints) -> int:
    """The group that survives the cases in a random order gives its smallest team, or as often any.

    `pool` and `order` are room for the groups and for the cases.
    """
    cases, left = ranking.losses.shape
    for group in range(left):
        pool[group] = group
    for case in range(cases):
        order[case] = case
    for drawn in range(cases):
        if left == 1:
            break
        swap = drawn + below(stream, cases - drawn)
        case, order[swap] = order[swap], order[drawn]
        left = _keep_the_best(ranking.losses[case], pool, left)
    group = pool[0]
    if chance(stream, 50):
        return int(ranking.smallest[group])
    return int(
        ranking.members[ranking.starts[group] + below(stream, ranking.starts[group + 1] - ranking.starts[group])]
    )


@part
def _keep_the_best(losses: Losses, pool: Ints, left: int) -> int:
    least, kept = losses[pool[0]], 0
    for place in range(left):
        group = pool[place]
        loss = losses[np.uint64(group)]
        if loss < least:
            least, kept = loss, 0
        pool[np.uint64(kept)] = group
        kept += loss == least
    return kept
