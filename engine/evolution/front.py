"""The front: for each size, the best program that is better than every smaller one."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from memgp.tasks.episode import Floats, Ints

from ..rules.agent import Rules
from .genomes.coding import Coder
from .genomes.genome import Genome, gathered


class Candidate:
    """A program with its loss on the validation set."""

    def __init__(self, genome: Genome, loss: float, coder: Coder) -> None:
        self.genome, self.loss, self.size, self._coder = gathered([genome])[0], loss, int(genome["node_count"]), coder

    @cached_property
    def rules(self) -> Rules:
        return self._coder.rules(self.genome)


class Front:
    """It is in order of size. `rows` is a new tuple after each change."""

    def __init__(self) -> None:
        self.rows: tuple[Candidate, ...] = ()

    def __iter__(self) -> Iterator[Candidate]:
        return iter(self.rows)

    def would_take(self, size: int, loss: float) -> bool:
        return not any(row.size <= size and row.loss <= loss for row in self.rows)

    def add(self, new: Candidate) -> None:
        """It replaces the rows that are neither smaller nor better."""
        kept = [row for row in self.rows if row.size < new.size or row.loss < new.loss]
        self.rows = tuple(sorted([*kept, new], key=lambda row: row.size))


def undominated(losses: Floats, sizes: Ints) -> Ints:
    """The places of the programs that are better than all smaller ones, and the best of their size."""
    smallest_first = np.lexsort((losses, sizes))
    least_so_far = np.minimum.accumulate(losses[smallest_first])
    return smallest_first[np.concatenate(([True], least_so_far[1:] < least_so_far[:-1]))]
