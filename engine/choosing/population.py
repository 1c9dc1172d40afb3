"""A scored generation, and the making of the next one on all cores."""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from memgp.tasks.episode import Ints

from .alphabet import Alphabet
from .breeding import breed
from .course import Trial
from .genome import NODES, VOID, Genomes
from .selection import Losses, ranking_of

# With fewer teams than this, waking a thread takes longer than its work.
_LEAST_SHARE = 32


class Population(NamedTuple):
    genomes: Genomes
    sizes: Ints
    losses: Losses


def sizes_of(genomes: Genomes) -> Ints:
    sizes: Ints = (genomes[:, NODES:] != VOID).sum(axis=1)
    return sizes


def nobody(alphabet: Alphabet) -> Population:
    """The parents of a first generation."""
    return Population(np.zeros((0, alphabet.row_length), np.int32), np.zeros(0, np.int64), np.zeros((0, 0), np.float32))


def thread_count() -> int:
    """The cores that this process may use, or fewer if OMP_NUM_THREADS says so."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return min(cores, int(asked)) if asked.isdecimal() and int(asked) else cores


class Nursery:
    """Breeds and scores generations of one size. The result does not depend on the number of threads."""

    def __init__(self, alphabet: Alphabet, size: int) -> None:
        self._alphabet, self.size = alphabet, size
        threads = max(1, min(thread_count(), size // _LEAST_SHARE))
        self._shares = [slice(*ends) for ends in pairwise(size * share // threads for share in range(threads + 1))]
        self._helpers = ThreadPoolExecutor(max(1, threads - 1))

    def generation(self, parents: Population, given: Genomes, bags: Ints, trial: Trial, most_nodes: int) -> Population:
        """The `given` teams, such as an elite, take the first places. The seed comes from the global `random`."""
        ranking, seed = ranking_of(parents.losses, parents.sizes), random.getrandbits(62)
        genomes, sizes = np.empty((self.size, self._alphabet.row_length), np.int32), np.empty(self.size, np.int64)

        def make(share: slice) -> Losses:
            first = min(max(share.start, len(given)), share.stop)
            bred, kept = slice(first, share.stop), slice(share.start, first)
            breed(parents.genomes, ranking, bags, most_nodes, seed, first, genomes[bred], sizes[bred])
            genomes[kept], sizes[kept] = given[kept], sizes_of(given[kept])
            return trial.losses(genomes[share])

        others = [self._helpers.submit(make, share) for share in self._shares[1:]]
        losses = [make(self._shares[0]), *(other.result() for other in others)]
        return Population(genomes, sizes, np.concatenate(losses))
