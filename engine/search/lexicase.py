"""Lexicase selection: each parent is the survivor of the cases taken in a random order."""

import numpy as np

from memgp.tasks.episode import Ints

from ..runtime.execution import Marks
from ..runtime.jit import jit


def select(wrong: Marks, sizes: Ints, count: int, rng: np.random.Generator) -> Ints:
    """`count` rows of `wrong`. Cases that split the population alike count once, and the smaller wins a tie."""
    cases = np.ascontiguousarray(wrong.T[_distinct(wrong.T)[0]])
    firsts, groups = _distinct(cases.T)
    members = np.lexsort((rng.random(len(sizes)), sizes, groups))
    group_starts = np.searchsorted(groups[members], np.arange(len(firsts) + 1))
    chosen = _filter(np.ascontiguousarray(cases[:, firsts]), count, int(rng.integers(2**31)))
    # A tournament of two within the group, whose members are sorted by size.
    ranks = rng.random((count, 2)).min(axis=1) * np.diff(group_starts)[chosen]
    parents: Ints = members[group_starts[chosen] + ranks.astype(np.int64)]
    return parents


def _distinct(rows: Marks) -> tuple[Ints, Ints]:
    packed = np.ascontiguousarray(np.packbits(rows, axis=1))
    _, firsts, groups = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
    return firsts, groups


@jit
def _filter(cases: Marks, count: int, seed: int) -> Ints:
    np.random.seed(seed)  # numba's own generator, not NumPy's global one
    order, pool = np.arange(len(cases)), np.empty(cases.shape[1], np.int64)
    chosen = np.empty(count, np.int64)
    for parent in range(count):
        left = len(pool)
        for index in range(left):
            pool[index] = index
        for drawn in range(len(order)):
            if left == 1:
                break
            swap = np.random.randint(drawn, len(order))
            order[drawn], order[swap] = order[swap], order[drawn]
            kept = 0
            for index in range(left):
                if not cases[order[drawn], pool[index]]:
                    pool[kept] = pool[index]
                    kept += 1
            left = kept or left
        chosen[parent] = pool[0]
    return chosen
