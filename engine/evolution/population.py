"""A generation's programs, and the breeding of the next."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from memgp.tasks.episode import Ints

from ..memories import Choosable
from ..runtime.cores import core_count
from ..search.tuning import Tuning
from .crew import Brood
from .genomes.genome import ROOM, Genome, Genomes, copy_into, new_genomes
from .genomes.primitives import Primitives
from .selection.selection import Listed, Selection
from .variation.breeding import NO_PARENT, breed
from .variation.toolbox import Toolbox


class Parents(NamedTuple):
    genomes: Genomes
    selection: Selection

    def chosen(self, children: int) -> Ints:
        chosen = np.empty(children, np.int64)
        self.selection.choose(chosen, 0, children)
        return chosen


class Breeder:
    """Two arrays take turns as the generation, so a genome that is to last longer must be copied."""

    def __init__(self, primitives: Primitives, tuning: Tuning, size: int) -> None:
        self.size, self._toolbox = size, Toolbox(primitives, tuning)
        self._immigrants = tuning.immigrants
        self._generations = [new_genomes(size), new_genomes(size)]
        self._tools = [(self._toolbox.records.copy(), new_genomes(1)) for _ in range(core_count())]
        self._offered: tuple[object, ...] = ()

    def nobody(self) -> Parents:
        """Their children are all new."""
        return Parents(new_genomes(1), Listed(np.full(self.size, NO_PARENT)))

    def configure(self, kinds: Sequence[type[Choosable]], *, admits_immigrants: bool) -> None:
        if self._offered == (offered := (kinds, admits_immigrants)):
            return
        self._offered = offered
        self._toolbox.offer(kinds)
        for toolboxes, _ in self._tools:
            toolboxes[:] = self._toolbox.records
            toolboxes["immigrants"] = self._immigrants * admits_immigrants

    def brood(self, parents: Parents, given: Sequence[Genome], most_nodes: int) -> Brood:
        """The `given` genomes, such as an elite, take the first places. The seed comes from the global `random`."""
        self._generations.reverse()
        children, chosen, seed = self._generations[0], np.empty(self.size, np.int64), random.getrandbits(62)
        for child, genome in zip(children, given, strict=False):
            copy_into(child, genome)

        def make(thread: int, first: int, stop: int) -> None:
            first, (toolboxes, spare) = min(max(first, len(given)), stop), self._tools[thread]
            toolboxes[0]["most_nodes"] = most_nodes
            parents.selection.choose(chosen, first, stop)
            breed(parents.genomes, chosen, children, first, stop, seed, toolboxes, spare)

        # A rule with no condition has one node more than people count.
        lengths = [min(2 * most_nodes, ROOM), parents.genomes["length"].max(), *(each["length"] for each in given)]
        return Brood(children, int(max(lengths)), make)
