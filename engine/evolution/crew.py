"""Breeding and playing genomes on all cores. No result depends on how many there are."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..memories.choosable import MAX_ITEMS, MAX_MEMORIES
from ..runtime.cores import core_count
from ..runtime.lanes.calls import raise_if_one_did
from ..runtime.lanes.executor import play
from ..runtime.lanes.forms import Block, Results, Workspace, new_workspace
from .genomes.assembly import FIRST_ANSWER, FIRST_INPUT, assemble, new_bench, new_wired
from .genomes.genome import Genomes
from .genomes.primitives import Primitives

# With fewer programs than this, waking a thread takes longer than its work. One plays at most so many at a time.
_LEAST_SHARE, _LARGEST_SHARE = 32, 320


class Brood(NamedTuple):
    """Genomes of up to `longest` nodes. `make(thread, first, stop)` must fill in a range before it is played."""

    genomes: Genomes
    longest: int
    make: Callable[[int, int, int], None] = lambda thread, first, stop: None

    @classmethod
    def of(cls, genomes: Genomes) -> "Brood":
        return cls(genomes, int(genomes["length"].max()))

    def made(self) -> Genomes:
        self.make(0, 0, len(self.genomes))
        return self.genomes


class _Player:
    """What one thread needs."""

    def __init__(self, primitives: Primitives) -> None:
        self._benches, self._rows = new_bench(primitives), FIRST_INPUT + len(primitives.task.inputs)
        self._wired, self._longest = new_wired(0, 0), 0
        self._workspaces: dict[tuple[int, int], Workspace] = {}

    def play(self, brood: Brood, first: int, stop: int, block: Block, results: Results) -> None:
        if brood.longest > self._longest or stop - first > len(self._wired.extents):
            self._longest = max(self._longest, 2 * brood.longest)
            self._wired = new_wired(max(stop - first, len(self._wired.extents)), self._longest)
        # A program that keeps more items than this is scored as if its memories were full. Only a review can accept it.
        most_items = min(MAX_ITEMS, 1 << (2 * block.longest + 8).bit_length())
        bench, shape = self._benches[0], (most_items, block.inputs.shape[2])
        bench["most_items"] = most_items
        if shape not in self._workspaces:
            self._workspaces[shape] = new_workspace(self._rows, MAX_MEMORIES, *shape)
        assemble(brood.genomes, first, stop, self._benches, self._wired)
        play(self._wired, first, stop, block, self._workspaces[shape], results)


class Crew:
    def __init__(self, primitives: Primitives) -> None:
        self._players = [_Player(primitives) for _ in range(core_count())]
        self._threads = ThreadPoolExecutor(max(1, len(self._players) - 1))

    def play(self, brood: Brood, block: Block, watched: int = 0) -> Results:
        """`seen` gets so many values for each case: the answers, and after them the first further memory's."""
        count = len(brood.genomes)
        wrong, seen = np.empty((len(block.running), count), np.uint64), np.empty((count, len(block.cases), watched))
        results = Results(wrong, np.arange(FIRST_ANSWER, FIRST_ANSWER + watched), seen)

        def work(thread: int, share: tuple[int, int]) -> None:
            for first in range(*share, _LARGEST_SHARE):
                stop = min(first + _LARGEST_SHARE, share[1])
                brood.make(thread, first, stop)
                self._players[thread].play(brood, first, stop, block, results)

        threads = max(1, min(len(self._players), count // _LEAST_SHARE))
        shares = list(pairwise(count * share // threads for share in range(threads + 1)))
        others = [self._threads.submit(work, thread, shares[thread]) for thread in range(1, threads)]
        work(0, shares[0])
        for other in others:
            other.result()
        raise_if_one_did()
        return results
