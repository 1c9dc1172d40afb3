"""The steady-state tournament loop of page-based linear GP, compiled."""

import math
from typing import NamedTuple

import numpy as np

from memgp.tasks.episode import Floats, Ints

from ...objectives.problem import Problem
from ...runtime.jit import inline, jit
from .genes import Alphabet, Genes, draw_gene, live_genes
from .loss import loss_of

PAGE = 8
CROSSOVER, MUTATION, SWAP = 0.9, 0.5, 0.9
WINDOW = 10
# The entries of `Population.plateau`.
PAGE_SIZE, WINDOW_SUM, LAST_SUM, WINDOW_COUNT = range(4)


class Population(NamedTuple):
    """The last program is not in the tournaments: it is the best one seen, which replacement could lose."""

    genes: Genes
    lengths: Ints
    losses: Floats
    plateau: Floats


@inline
def _copy(population: Population, source: int, target: int) -> None:
    genes = population.genes
    for at in range(population.lengths[source]):
        for field in range(3):
            genes[target, at, field] = genes[source, at, field]
    population.lengths[target], population.losses[target] = population.lengths[source], population.losses[source]


@inline
def _exchange(genes: Genes, first: int, first_at: int, second: int, second_at: int, count: int) -> None:
    for at in range(count):
        for field in range(3):
            held = genes[first, first_at + at, field]
            genes[first, first_at + at, field] = genes[second, second_at + at, field]
            genes[second, second_at + at, field] = held


@jit
def populate(alphabet: Alphabet, problem: Problem, population: Population, afresh: bool, seed: int) -> None:
    """Score every program, after drawing new ones of whole pages if `afresh`."""
    np.random.seed(seed)  # numba's own generator
    genes, lengths, losses, _ = population
    kept, history = np.empty_like(genes[0]), np.empty((len(problem.rows), alphabet.registers))
    for index in range(len(genes) - 1, -1, -1):
        if afresh and index < len(genes) - 1:
            lengths[index] = PAGE * np.random.randint(1, genes.shape[1] // PAGE + 1)
            for at in range(lengths[index]):
                draw_gene(alphabet, alphabet.first_mix, genes[index, at])
        count = live_genes(alphabet, genes[index], lengths[index], kept)
        losses[index] = loss_of(alphabet, kept[len(kept) - count :], problem, history) if lengths[index] else math.inf
        if losses[index] < losses[-1] or (not lengths[-1] and lengths[index]):
            _copy(population, index, len(genes) - 1)


@jit
def run_tournaments(alphabet: Alphabet, problem: Problem, population: Population, count: int, seed: int) -> int:
    """Of four entrants, the children of the best two replace the worst two. Stops at a loss of 0."""
    np.random.seed(seed)
    genes, lengths, losses, plateau = population
    kept, parents_kept = np.empty_like(genes[0]), np.empty_like(genes[0])
    history, entrants = np.empty((len(problem.rows), alphabet.registers)), np.empty(4, np.int64)
    for tournament in range(count):
        _draw_entrants(losses, entrants)
        _watch_plateau(plateau, losses[entrants[0]])
        for pair in range(2):
            _copy(population, entrants[pair], entrants[2 + pair])
        if np.random.random() < CROSSOVER:
            page, first, second = int(plateau[PAGE_SIZE]), entrants[2], entrants[3]
            first_at = page * np.random.randint(lengths[first] // page)
            _exchange(genes, first, first_at, second, page * np.random.randint(lengths[second] // page), page)
        for pair in range(2):
            parent, child = entrants[pair], entrants[2 + pair]
            length = lengths[child]
            if np.random.random() < MUTATION:
                draw_gene(alphabet, alphabet.mutation_mix, genes[child, np.random.randint(length)])
            if np.random.random() < SWAP:
                _exchange(genes, child, np.random.randint(length), child, np.random.randint(length), 1)
            code = kept[len(kept) - live_genes(alphabet, genes[child], length, kept) :]
            parents = parents_kept[len(kept) - live_genes(alphabet, genes[parent], length, parents_kept) :]
            if not np.array_equal(code, parents):
                losses[child] = loss_of(alphabet, code, problem, history)
            if losses[child] < losses[-1]:
                _copy(population, child, len(genes) - 1)
                if losses[child] == 0:
                    return tournament + 1
    return count


@inline
def _draw_entrants(losses: Floats, entrants: Ints) -> None:
    """Four different programs, best first."""
    drawn = 0
    while drawn < 4:
        entrant, repeated = np.random.randint(len(losses) - 1), False
        for at in range(drawn):
            repeated |= entrants[at] == entrant
        if not repeated:
            at = drawn
            while at and losses[entrant] < losses[entrants[at - 1]]:
                entrants[at] = entrants[at - 1]
                at -= 1
            entrants[at] = entrant
            drawn += 1


@inline
def _watch_plateau(plateau: Floats, winners_loss: float) -> None:
    """Two windows with the same summed loss move the page size on, through 1, 2, 4 and 8."""
    plateau[WINDOW_SUM] += min(winners_loss, 1e300)
    plateau[WINDOW_COUNT] += 1
    if plateau[WINDOW_COUNT] == WINDOW:
        if plateau[WINDOW_SUM] == plateau[LAST_SUM]:
            plateau[PAGE_SIZE] = 1 if plateau[PAGE_SIZE] == PAGE else 2 * plateau[PAGE_SIZE]
        plateau[LAST_SUM], plateau[WINDOW_SUM], plateau[WINDOW_COUNT] = plateau[WINDOW_SUM], 0, 0
