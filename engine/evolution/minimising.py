"""Making a solution small and plain. First only right programs breed, and then the moves of `simplify` are tried."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..rules.cost import cost
from ..rules.moves import neighbours
from ..search.learner import numpy_rng
from .genomes.genome import Genome, gathered
from .population import Breeder, Parents
from .scoring.scoring import Scoring
from .selection.selection import Listed

# A right program of up to so many nodes more than the smallest may breed too. That opens ways to shrink again.
_SLACK = 6
# The programs of a generation that go on to the slower checks, and the parents of the next.
_MOST_CHECKED, _MOST_PARENTS = 3, 40
# So many moves are tried side by side.
_HEAT = 16


@dataclass
class Minimising:
    """`idle` counts the generations, or the moves, that were tried since `smallest` was found.

    `setbacks` counts how often a smallest form has failed its examination.
    """

    solution: Genome
    smallest: Genome
    is_breeding: bool
    idle: int = 0
    setbacks: int = 0
    is_done: bool = False


class Minimiser:
    def __init__(self, scoring: Scoring, breeder: Breeder) -> None:
        self._scoring, self._breeder = scoring, breeder

    def breed(self, state: Minimising, parents: Parents | None) -> Parents:
        """One generation. Gives the parents of the next."""
        scoring, least = self._scoring, int(state.smallest["node_count"])
        parents = parents or self._evenly([state.smallest])
        brood = self._breeder.brood(parents, [state.smallest], least + _SLACK)
        losses, sizes = scoring.check(brood), brood.genomes["node_count"]
        right = np.flatnonzero(losses <= losses[0])
        smaller = [index for index in right[np.argsort(sizes[right], kind="stable")] if sizes[index] < least]
        state.idle += 1
        if smaller and (found := self._first_as_good([brood.genomes[i] for i in smaller[:_MOST_CHECKED]], state)):
            state.smallest, state.idle = found[0], 0
        if state.idle >= scoring.tuning.minimise * state.smallest["node_count"]:
            state.is_breeding, state.idle = False, 0
        handicapped = sizes[right] + numpy_rng().uniform(0, _SLACK, len(right))
        others = right[np.argsort(handicapped)[:_MOST_PARENTS]]
        return self._evenly([state.smallest, *(brood.genomes[index] for index in others)])

    def _evenly(self, genomes: list[Genome]) -> Parents:
        return Parents(gathered(genomes), Listed(np.arange(self._breeder.size) % len(genomes)))

    def _first_as_good(self, genomes: list[Genome], state: Minimising) -> list[Genome]:
        """A list of one, or of none."""
        copies = gathered(genomes)
        bar = state.smallest if self._scoring.trades_loss_for_size else state.solution
        return [copies[index] for index in self._scoring.as_good(copies, bar)[:1]]

    def move(self, state: Minimising) -> int:
        """Try up to a generation's worth of moves, and give their number."""
        waiting: Iterator[Genome] = islice(self._cheaper(state.smallest), state.idle, None)
        tried = 0
        while tried < self._breeder.size:
            heat = list(islice(waiting, min(_HEAT, self._breeder.size - tried)))
            if not heat:
                state.is_done = True
                break
            tried, state.idle = tried + len(heat), state.idle + len(heat)
            if found := self._first_as_good(heat, state):
                state.smallest, state.idle = found[0], 0
                waiting = self._cheaper(state.smallest)
        return tried

    def _cheaper(self, genome: Genome) -> Iterator[Genome]:
        coder, primitives = self._scoring.coder, self._scoring.primitives
        rules = coder.exact_rules(genome)
        for neighbour in neighbours(rules, primitives.task):
            if (
                primitives.allows_all_of(neighbour)
                and coder.keeps_as_written(neighbour)
                and cost(neighbour) < cost(rules)
            ):
                yield coder.genome(neighbour)
