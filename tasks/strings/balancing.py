"""Drawing a machine's strings so that each answer occurs, where a random walk would hardly ever give one of them."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from .automaton import START, Automaton

# An answer is rare if it has less than this part of an even share, among the short strings or among the long ones.
_RARE = 0.1
_SURVEYED_LENGTHS = (list(range(1, 41)) * 10, range(41, 501, 3))
# Each answer needs a table of its own.
MAX_BALANCED_ANSWERS = 32


class Drawing:
    """A machine's random strings. They are plain walks, unless one of its answers would then be rare."""

    def __init__(self, automaton: Automaton) -> None:
        self._automaton = automaton
        self._answers = sorted({answer for answer in automaton.answers if answer is not None})
        self._by_answer: dict[int, Automaton] = {}
        is_few = len(self._answers) <= MAX_BALANCED_ANSWERS
        self.is_balanced = is_few and any(map(self._has_rare_answer, _SURVEYED_LENGTHS))

    def string(self, length: int, rng: np.random.Generator) -> list[int]:
        """When balanced, the answer is drawn first, evenly from those that a string of this length can have."""
        length = self._automaton.fitted(length)
        if not self.is_balanced:
            return self._automaton.walk(length, rng)
        possible = [answer for answer in self._answers if self._can_give(answer, length)]
        return self._ending_in(possible[rng.integers(len(possible))]).walk(length, rng)

    def _has_rare_answer(self, lengths: Iterable[int]) -> bool:
        rng = np.random.default_rng(0)
        fitted = [self._automaton.fitted(length) for length in lengths]
        counts = Counter(self._answer_to(self._automaton.walk(length, rng)) for length in fitted)
        scarce = [answer for answer in self._answers if counts[answer] < _RARE * len(fitted) / len(self._answers)]
        return any(self._can_give(answer, length) for answer in scarce for length in fitted)

    def _answer_to(self, string: list[int]) -> int | None:
        edges, state = self._automaton.edges, START
        for symbol in string:
            state = edges[state][symbol]
        return self._automaton.answers[state]

    def _can_give(self, answer: int, length: int) -> bool:
        return bool(self._ending_in(answer).ways(START, length))

    def _ending_in(self, answer: int) -> Automaton:
        """The same machine, in which a string may end only with this answer."""
        if answer not in self._by_answer:
            edges = [list(row.items()) for row in self._automaton.edges]
            ends = [answer if other == answer else None for other in self._automaton.answers]
            self._by_answer[answer] = Automaton(edges, ends)
        return self._by_answer[answer]
