"""A state machine as a table, which knows from where a string can end in a given number of symbols."""

from collections import deque
from collections.abc import Sequence

import numpy as np

Edge = tuple[int, int]  # a symbol, and the state that it leads to
START = 0


class Automaton:
    """States are numbers from START. `answers[state]` is None where a string may not end."""

    def __init__(self, edges: Sequence[Sequence[Edge]], answers: Sequence[int | None]) -> None:
        self.edges = [dict(row) for row in edges]
        self.answers = answers
        self._sources: list[set[int]] = [set() for _ in edges]
        for state, row in enumerate(edges):
            for _, target in row:
                self._sources[target].add(state)
        ends = frozenset(state for state, answer in enumerate(answers) if answer is not None)
        # The fewest symbols from each state to an end. A dead end is missing.
        self.distances = self._distances_to(ends)
        # Item k: the states from which exactly k more symbols can end a string. These sets soon repeat.
        self._finishers = [ends]
        self._one_earlier: dict[frozenset[int], frozenset[int]] = {}
        self._known_sets = {ends: ends}
        self._edges_into: dict[tuple[int, frozenset[int]], list[Edge]] = {}

    def fitted(self, length: int) -> int:
        """The greatest length of a string that is at most `length`, or else that of the shortest string."""
        for shorter in range(length, 0, -1):
            if START in self._finishing_in(shorter):
                return shorter
        return 1 + min(self.distances[target] for target in self.edges[START].values())

    def ways(self, state: int, left: int) -> list[Edge]:
        """The edges from `state` that begin a path of exactly `left` symbols to an end."""
        goals = self._finishing_in(left - 1)
        ways = self._edges_into.get((state, goals))
        if ways is None:
            ways = [(symbol, target) for symbol, target in self.edges[state].items() if target in goals]
            self._edges_into[state, goals] = ways
        return ways

    def soonest_first(self, state: int) -> list[Edge]:
        return sorted(self.edges[state].items(), key=lambda edge: self.distances[edge[1]])

    def walk(self, length: int, rng: np.random.Generator) -> list[int]:
        """A random string of a fitted length. At each step, all the symbols that fit are equally likely."""
        string = []
        state = START
        for left, chance in zip(range(length, 0, -1), rng.random(length).tolist(), strict=True):
            ways = self.ways(state, left)
            symbol, state = ways[int(chance * len(ways))]
            string.append(symbol)
        return string

    def _finishing_in(self, count: int) -> frozenset[int]:
        while len(self._finishers) <= count:
            last = self._finishers[-1]
            if last not in self._one_earlier:
                earlier = frozenset(source for state in last for source in self._sources[state])
                self._one_earlier[last] = self._known_sets.setdefault(earlier, earlier)
            self._finishers.append(self._one_earlier[last])
        return self._finishers[count]

    def _distances_to(self, ends: frozenset[int]) -> dict[int, int]:
        distances = dict.fromkeys(ends, 0)
        waiting = deque(ends)
        while waiting:
            state = waiting.popleft()
            for source in self._sources[state] - distances.keys():
                distances[source] = distances[state] + 1
                waiting.append(source)
        return distances
