"""Making a solution small and plain: generations in which only right teams breed, and the cheaper the likelier."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from memgp.tasks.episode import Floats, Ints

from ..memories import CHOOSABLE_KINDS, Choosable
from ..memories.choosable import MAX_MEMORIES
from ..search.learner import numpy_rng
from .alphabet import Alphabet
from .course import Trials
from .genome import EMPTY, FIRST_INPUT, GENES, KINDS, LEAF, NODES, VOID, Genome, Genomes, after, fits, numbers_of
from .population import Nursery, Population, sizes_of

# The generations in a row that may find nothing cheaper are so many for each node of the cheapest team.
_PATIENCE = 2.5
# A team that costs up to this much more than the cheapest may still breed. That opens ways to shrink again.
_SLACK = 6
# The teams of a generation that go on to the course's slower checks, and the parents of the next.
_MOST_CHECKED, _MOST_PARENTS = 3, 40
_KINDS = list(CHOOSABLE_KINDS.values())


@dataclass
class Polish:
    """The team that is being polished, its cheapest right form so far, and the generations since that was found.

    `setbacks` counts how often the reviewer has faulted such a form.
    """

    start: list[int]
    cheapest: list[int]
    idle: int = 0
    setbacks: int = 0


def _memory_cost(memory: Choosable) -> float:
    """In nodes. Finitely many states allow a proof. Any other gene may be a limit that no short episode shows."""
    if memory.bounded:
        return 1 + memory.gene / (memory.gene + 100)
    return 3 + len(memory.simpler) / 4 + (0.5 if memory.gene else 0)


class Polisher:
    def __init__(self, course: Trials, nursery: Nursery) -> None:
        self._course, self._alphabet, self._nursery = course, course.alphabet, nursery

    def is_done(self, polish: Polish) -> bool:
        return bool(polish.idle >= _PATIENCE * np.count_nonzero(np.array(polish.cheapest[NODES:]) != VOID))

    def generation(self, polish: Polish, last: Population, bags: Ints) -> Population:
        """The first team of each generation is the cheapest, as it stood before."""
        cheapest = self._alphabet.row(polish.cheapest)
        given = [cheapest]
        if polish.idle < 2:
            neighbours = list(neighbours_of(self._alphabet, cheapest))
            drawn = random.sample(neighbours, min(len(neighbours), self._nursery.size // 2))
            given += [self._alphabet.row(numbers) for numbers in drawn]
        parents, trial = self._parents(last, cheapest), self._course.draw()
        population = self._nursery.generation(parents, np.array(given), bags, trial, self._alphabet.most_nodes)
        polish.idle += 1
        right, costs = self._right_teams(population)
        for index in right[costs < costs_of(self._alphabet, cheapest[None])[0]][:_MOST_CHECKED]:
            genome = without_unused_memories(self._alphabet, population.genomes[index])
            if not self._course.finds_fault(genome):
                polish.cheapest, polish.idle = numbers_of(genome), 0
                break
        return population

    def _right_teams(self, population: Population) -> tuple[Ints, Floats]:
        """Those that did no worse than the first, with their costs, cheapest first."""
        losses = population.mean_losses
        right = np.flatnonzero(losses <= losses[0])
        costs = costs_of(self._alphabet, population.genomes[right])
        order = np.argsort(costs, kind="stable")
        return right[order], costs[order]

    def _parents(self, last: Population, cheapest: Genome) -> Population:
        """Each is given a case of its own to win, so that all are as likely to breed."""
        genomes = cheapest[None]
        if len(last.genomes):
            right, costs = self._right_teams(last)
            handicapped = costs + numpy_rng().uniform(0, _SLACK, len(costs))
            genomes = np.concatenate([genomes, last.genomes[right[np.argsort(handicapped)[:_MOST_PARENTS]]]])
        return Population(genomes, sizes_of(genomes), 1 - np.eye(len(genomes), dtype=np.float32))


def costs_of(alphabet: Alphabet, genomes: Genomes) -> Floats:
    costs: Floats = alphabet.node_sizes[genomes[:, NODES:]].sum(axis=1).astype(float)
    for index, header in enumerate(genomes[:, :NODES].tolist()):
        slots = zip(header[KINDS:GENES], header[GENES:], strict=True)
        costs[index] += sum(sorted(_slot_cost(kind, gene) for kind, gene in slots if kind != EMPTY))
    return costs


def without_unused_memories(alphabet: Alphabet, genome: Genome) -> Genome:
    return alphabet.genome(alphabet.team(genome).without_unused_memories())


@lru_cache(maxsize=1024)
def _slot_cost(kind: int, gene: int) -> float:
    return _memory_cost(_KINDS[kind]("", gene))


def neighbours_of(alphabet: Alphabet, genome: Genome) -> Iterator[list[int]]:
    """The team with another gene, or with a leaf or one of its own parts in the place of a subtree."""
    numbers = numbers_of(genome)
    for slot in range(MAX_MEMORIES):
        if numbers[KINDS + slot] != EMPTY:
            rule = _KINDS[numbers[KINDS + slot]].gene_rule
            for gene in sorted({*rule.tried, min(alphabet.task.class_count or 0, rule.most)}):
                yield [*numbers[: GENES + slot], gene, *numbers[GENES + slot + 1 :]]
    all_leaves = range(LEAF, FIRST_INPUT + len(alphabet.leaves))
    leaves = [[leaf] for leaf in all_leaves if leaf != VOID and fits(genome, leaf)]
    ends = {at: after(genome, at, 1) for at in range(NODES, len(numbers)) if numbers[at] != VOID}
    for at, end in ends.items():
        for new in leaves + [numbers[inner : ends[inner]] for inner in range(at + 1, end)]:
            yield [len(numbers) - (end - at) + len(new), *numbers[1:at], *new, *numbers[end:]]
