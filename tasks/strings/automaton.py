"""A state machine as a table, which knows from where a string can end in a given number of symbols."""

from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Edge = tuple[int, int]  # a symbol, and the state that it leads to
START = 0
# A set of states with a bit for each, as a large machine may need another set for every length.
_StateBits = bytes
_MOST_WAYS_KEPT = 50_000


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
        # Item k: the states from which exactly k more symbols can end a string. Sets that repeat are shared.
        self._finishers = [_packed(np.array([answer is not None for answer in answers]))]
        self._one_earlier: dict[_StateBits, _StateBits] = {}
        self._edges_into: dict[tuple[int, _StateBits], list[Edge]] = {}
        links = [(source, target) for target, sources in enumerate(self._sources) for source in sources]
        self._link_sources, self._link_targets = np.array(links, np.intp).reshape(-1, 2).T

    def fitted(self, length: int) -> int:
        """The greatest length of a string that is at most `length`, or else that of the shortest string."""
        for shorter in range(length, 0, -1):
            if _holds(self._finishing_in(shorter), START):
                return shorter
        return 1 + min(self.distances[target] for target in self.edges[START].values())

    def ways(self, state: int, left: int) -> list[Edge]:
        """The edges from `state` that begin a path of exactly `left` symbols to an end."""
        goals = self._finishing_in(left - 1)
        ways = self._edges_into.get((state, goals))
        if ways is None:
            ways = [(symbol, target) for symbol, target in self.edges[state].items() if _holds(goals, target)]
            if len(self._edges_into) >= _MOST_WAYS_KEPT:
                self._edges_into.clear()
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

    def _finishing_in(self, count: int) -> _StateBits:
        while len(self._finishers) <= count:
            last = self._finishers[-1]
            if last not in self._one_earlier:
                self._one_earlier[last] = self._leading_to(last)
            self._finishers.append(self._one_earlier[last])
        return self._finishers[count]

    def _leading_to(self, goals: _StateBits) -> _StateBits:
        is_goal = np.unpackbits(np.frombuffer(goals, np.uint8), bitorder="little").view(bool)
        leads = np.zeros(len(self.edges), bool)
        leads[self._link_sources[is_goal[self._link_targets]]] = True
        return _packed(leads)

    def _distances_to(self, ends: frozenset[int]) -> dict[int, int]:
        distances = dict.fromkeys(ends, 0)
        waiting = deque(ends)
        while waiting:
            state = waiting.popleft()
            for source in self._sources[state] - distances.keys():
                distances[source] = distances[state] + 1
                waiting.append(source)
        return distances


def _packed(members: NDArray[np.bool_]) -> _StateBits:
    return np.packbits(members, bitorder="little").tobytes()


def _holds(states: _StateBits, state: int) -> bool:
    return bool(states[state // 8] >> state % 8 & 1)
