"""Strings that put an agent through all of a state machine: the W-method of conformance testing (Chow, 1978).

Random strings may never reach a rare state. Each of these strings is a shortest way to a state, then one of its
transitions, and then an ending whose answer tells the state reached from other states.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from .automaton import START, Automaton

Word = tuple[int, ...]
# A state, the symbols that are read from there, and the state that they lead to.
_Route = tuple[int, Word, int]

MAX_COVERING_SYMBOLS = 500_000
_MOST_ENDINGS = 256
_MOST_CANDIDATES = 200_000
_NO_ANSWER = -1


def covering_strings(automaton: Automaton, longest: int | None = None) -> list[Word]:
    """Valid strings of at most `longest` symbols, shortest first. A large machine gets as many as the limit allows."""
    ways_in = _ShortestWays(automaton)
    strings: set[Word] = set()
    symbols = 0
    for _, (state, rest) in zip(range(_MOST_CANDIDATES), _candidates(automaton), strict=False):
        length = ways_in.lengths[state] + len(rest)
        if length == 0 or (longest is not None and length > longest):
            continue
        string = ways_in.to(state) + rest
        if string not in strings:
            strings.add(string)
            symbols += length
            if symbols >= MAX_COVERING_SYMBOLS:
                break
    return sorted(strings, key=lambda string: (len(string), string))


def _candidates(automaton: Automaton) -> Iterator[tuple[int, Word]]:
    """Each string as a state and all that follows the way to it. Those that matter most come first."""
    edges = automaton.edges
    # In a mixed order, so that a set which is cut short is spread over the whole machine.
    states = np.random.default_rng(0).permutation(len(edges)).tolist()

    def single_steps() -> Iterator[_Route]:
        return ((state, (symbol,), target) for state in states for symbol, target in edges[state].items())

    def double_steps() -> Iterator[_Route]:
        """These also find the faults of an agent that has one state more than the machine."""
        for state, first, middle in single_steps():
            yield from ((state, (*first, symbol), target) for symbol, target in edges[middle].items())

    one_for_each_answer = {answer: state for state, answer in enumerate(automaton.answers) if answer is not None}
    yield from ((state, ()) for state in one_for_each_answer.values())
    for state, read, target in single_steps():
        yield state, read + _soonest_ending(automaton, target)
    endings = _telling_endings(automaton)
    for state, read, target in chain([(START, (), START)], single_steps(), double_steps()):
        yield from ((state, read + ending) for ending, answers in endings if answers[target] != _NO_ANSWER)


class _ShortestWays:
    """From the start to each state, by breadth-first search."""

    def __init__(self, automaton: Automaton) -> None:
        self.lengths = {START: 0}
        self._last_edges: dict[int, tuple[int, int]] = {}
        reached = [START]
        for state in reached:
            for symbol, target in automaton.edges[state].items():
                if target not in self.lengths:
                    self.lengths[target] = self.lengths[state] + 1
                    self._last_edges[target] = state, symbol
                    reached.append(target)

    def to(self, state: int) -> Word:
        backwards = []
        while state != START:
            state, symbol = self._last_edges[state]
            backwards.append(symbol)
        return tuple(reversed(backwards))


def _soonest_ending(automaton: Automaton, state: int) -> Word:
    ending = []
    while automaton.answers[state] is None:
        symbol, state = automaton.soonest_first(state)[0]
        ending.append(symbol)
    return tuple(ending)


def _telling_endings(automaton: Automaton) -> list[tuple[Word, np.ndarray]]:
    """A characterization set: any two states that differ at all differ in their answer to one of these endings.

    Each ending comes with its answer from every state. One is kept if it splits a group of states that were alike.
    """
    nowhere = len(automaton.edges)  # a further state, to which a symbol leads where it is not allowed
    symbols = sorted({symbol for row in automaton.edges for symbol in row})
    targets = {symbol: np.array([row.get(symbol, nowhere) for row in (*automaton.edges, {})]) for symbol in symbols}
    at_once = np.array([_NO_ANSWER if answer is None else answer for answer in (*automaton.answers, None)])
    endings: list[tuple[Word, np.ndarray]] = [((), at_once)]
    first_alike = _first_alike(np.zeros_like(at_once), at_once)
    for ending, later_answers in endings:  # grows as endings are kept
        for symbol in symbols:
            answers = later_answers[targets[symbol]]
            if (answers != answers[first_alike]).any():
                endings.append(((symbol, *ending), answers))
                first_alike = _first_alike(first_alike, answers)
            if len(endings) == _MOST_ENDINGS:
                return endings
    return endings


def _first_alike(groups: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """For each state, the first one that has both its group and its answer."""
    firsts: dict[tuple[int, int], int] = {}
    pairs = zip(groups.tolist(), answers.tolist(), strict=True)
    return np.array([firsts.setdefault(pair, state) for state, pair in enumerate(pairs)])
