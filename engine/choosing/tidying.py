"""Making a solution small and plain: any change is kept that costs less and loses nothing on the checks."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from memgp.tasks.episode import Floats, Ints

from ..memories import CHOOSABLE_KINDS, Choosable
from ..memories.choosable import MAX_MEMORIES
from .alphabet import Alphabet
from .course import Trial
from .genome import EMPTY, END, FIRST_INPUT, GENES, KINDS, LEAF, NODES, VOID, Genome, Genomes, after, fits, padded
from .population import Nursery, Population, sizes_of

# Rounds of random changes in a row that may find nothing cheaper, and how many teams each tries.
_IDLE_ROUNDS, _ROUND_SIZE = 25, 256
# The teams of a round that go on to the slower checks.
_MOST_CHECKED = 6
_KINDS = list(CHOOSABLE_KINDS.values())


def _memory_cost(memory: Choosable) -> float:
    """In nodes. Finitely many states allow a proof. Any other gene may be a limit that no short episode shows."""
    if memory.bounded:
        return 1 + memory.gene / (memory.gene + 100)
    return 3 + len(memory.simpler) / 4 + (0.5 if memory.gene else 0)


class Tidier:
    def __init__(self, alphabet: Alphabet, checks: Sequence[Trial], bags: Ints, genome: Genome) -> None:
        self._alphabet, self._checks, self._bags = alphabet, checks, bags
        self._allowed = [check.losses(genome[None]).sum() for check in checks]
        self._genome, self._cost = genome, self._costs(genome[None])[0]

    def tidied(self) -> Genome:
        """Shrink greedily. Then drift through changes that cost no more, which opens ways to shrink again."""
        self._shrink()
        nursery, idle = Nursery(self._alphabet, _ROUND_SIZE), 0
        while idle < _IDLE_ROUNDS:
            alone = Population(self._genome[None], sizes_of(self._genome[None]), np.zeros((1, 0), np.float32))
            children = nursery.generation(alone, None, self._bags, self._checks[0], random.getrandbits(62))
            before = self._cost
            self._adopt(children.genomes[children.losses.sum(axis=1) <= self._allowed[0]], before, _MOST_CHECKED)
            idle = 0 if self._cost < before else idle + 1
        self._shrink()
        return self._genome

    def _shrink(self) -> None:
        while True:
            genomes = np.array([padded(numbers, len(self._genome)) for numbers in self._neighbours()])
            genomes = genomes[self._checks[0].losses(genomes).sum(axis=1) <= self._allowed[0]]
            if not self._adopt(genomes, self._cost - 1e-9, len(genomes)):
                return

    def _adopt(self, genomes: Genomes, most_cost: float, most_checked: int) -> bool:
        """Take the cheapest that passes the slower checks, if there is one."""
        costs = self._costs(genomes)
        for index in np.argsort(costs, kind="stable")[:most_checked]:
            if costs[index] > most_cost:
                break
            slower = zip(self._checks[1:], self._allowed[1:], strict=True)
            if all(check.losses(genomes[index][None]).sum() <= allowed for check, allowed in slower):
                self._genome = self._alphabet.genome(self._alphabet.team(genomes[index]).without_unused_memories())
                self._cost = self._costs(self._genome[None])[0]
                return True
        return False

    def _costs(self, genomes: Genomes) -> Floats:
        costs: Floats = self._alphabet.node_sizes[genomes[:, NODES:]].sum(axis=1).astype(float)
        for index, header in enumerate(genomes[:, :NODES].tolist()):
            slots = zip(header[KINDS:GENES], header[GENES:], strict=True)
            costs[index] += sum(sorted(_memory_cost(_KINDS[kind]("", gene)) for kind, gene in slots if kind != EMPTY))
        return costs

    def _neighbours(self) -> Iterator[list[int]]:
        """The team with another gene, or with a leaf or one of its own parts in the place of a subtree."""
        genome = self._genome
        numbers = genome[: genome[END]].tolist()
        for slot in range(MAX_MEMORIES):
            if numbers[KINDS + slot] != EMPTY:
                rule = _KINDS[numbers[KINDS + slot]].gene_rule
                for gene in sorted({*rule.tried, min(self._alphabet.task.class_count or 0, rule.most)}):
                    yield [*numbers[: GENES + slot], gene, *numbers[GENES + slot + 1 :]]
        all_leaves = range(LEAF, FIRST_INPUT + len(self._alphabet.leaves))
        leaves = [[leaf] for leaf in all_leaves if leaf != VOID and fits(genome, leaf)]
        ends = {at: after(genome, at, 1) for at in range(NODES, len(numbers)) if numbers[at] != VOID}
        for at, end in ends.items():
            for new in leaves + [numbers[inner : ends[inner]] for inner in range(at + 1, end)]:
                yield [len(numbers) - (end - at) + len(new), *numbers[1:at], *new, *numbers[end:]]
