"""What chooses a parent for each child, and the simple ways of doing so."""

from typing import Protocol

import numpy as np

from memgp.tasks.episode import Floats, Ints

from ...runtime.lanes.forms import record

# A selection ends after so many cases, however many programs are left.
MOST_CASES = 150
DICE = record(state="u8")


class Selection(Protocol):
    def choose(self, chosen: Ints, first: int, stop: int) -> None:
        """Write the parents of the children from `first` up to `stop`. Several threads may ask at once."""


class Listed:
    """The parents were chosen beforehand."""

    def __init__(self, parents: Ints) -> None:
        self._parents = parents

    def choose(self, chosen: Ints, first: int, stop: int) -> None:
        chosen[first:stop] = self._parents[first:stop]


class Alternating:
    """Each of two selections chooses for every other child."""

    def __init__(self, even: Selection, odd: Selection) -> None:
        self._even, self._odd = even, odd

    def choose(self, chosen: Ints, first: int, stop: int) -> None:
        others, first_odd = np.empty_like(chosen), first | 1
        self._even.choose(chosen, first, stop)
        self._odd.choose(others, first, stop)
        chosen[first_odd:stop:2] = others[first_odd:stop:2]


def tournaments(losses: Floats, sizes: Ints, count: int, entrants: int, seed: int) -> Listed:
    """Of equal losses, the smaller program wins."""
    best_first = np.lexsort((sizes, losses))
    places = np.random.default_rng(seed).integers(len(losses), size=(count, entrants))
    return Listed(best_first[places.min(axis=1)])
