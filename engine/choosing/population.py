"""A scored generation, and the making of the next one on all cores."""

import base64
import random
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from memgp.tasks.episode import Floats, Ints

from ..runtime.cores import core_count
from .alphabet import Alphabet
from .breeding import breed
from .course import Trial
from .genome import NODES, VOID, Genome, Genomes, numbers_of
from .selection import Losses, ranking_of

# With fewer teams than this, waking a thread takes longer than its work.
_LEAST_SHARE = 32


@dataclass(frozen=True, eq=False)
class Population:
    genomes: Genomes
    sizes: Ints
    losses: Losses

    @cached_property
    def mean_losses(self) -> Floats:
        return means_of(self.losses)

    @cached_property
    def best(self) -> int:
        """The team with the least loss, and the smallest of those."""
        return int(np.lexsort((self.sizes, self.mean_losses))[0])


def means_of(losses: Losses) -> Floats:
    means: Floats = losses.sum(axis=1).astype(float) / max(1, losses.shape[1])
    return means


def sizes_of(genomes: Genomes) -> Ints:
    sizes: Ints = (genomes[:, NODES:] != VOID).sum(axis=1)
    return sizes


def nobody(alphabet: Alphabet) -> Population:
    """The parents of a first generation."""
    return Population(np.zeros((0, alphabet.row_length), np.int32), np.zeros(0, np.int64), np.zeros((0, 0), np.float32))


def only(genome: Genome) -> Population:
    """The parents of a generation that descends from one team."""
    return Population(genome[None], sizes_of(genome[None]), np.zeros((1, 1), np.float32))


def stored(population: Population) -> tuple[list[list[int]], str]:
    """The genomes and the losses, for a checkpoint."""
    losses = base64.b64encode(zlib.compress(population.losses.astype("<f4").tobytes(), 1)).decode()
    return [numbers_of(genome) for genome in population.genomes], losses


def restored(alphabet: Alphabet, stored_genomes: list[list[int]], stored_losses: str) -> Population:
    if not stored_genomes:
        return nobody(alphabet)
    genomes = np.array([alphabet.checked_row(numbers) for numbers in stored_genomes])
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(stored_losses), 200_000_000)
    except zlib.error:
        raise ValueError("its losses cannot be read") from None
    losses = np.frombuffer(content, "<f4").astype(np.float32).reshape(len(genomes), len(content) // 4 // len(genomes))
    if not np.isfinite(losses).all():
        raise ValueError("a loss is not a number")
    return Population(genomes, sizes_of(genomes), losses)


class Nursery:
    """Breeds and scores generations of one size. The result does not depend on the number of threads."""

    def __init__(self, alphabet: Alphabet, size: int, *, threaded: bool = True) -> None:
        self._alphabet, self.size = alphabet, size
        threads = max(1, min(core_count(), size // _LEAST_SHARE)) if threaded else 1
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
