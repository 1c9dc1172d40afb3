"""Say whether brackets of several kinds are balanced."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from ..episode import Episode
from ..options import option
from .base import CONTEXT_FREE, String, StringTask, random_string

# An even symbol opens, and the next one closes it.
SIGNS = dict(enumerate("()[]{}<>"))


class Dyck(StringTask):
    """Read brackets of several kinds. Answer 1 if they are balanced, as half are. The others are near misses.

    Example: ([])[] gives 1
    """

    name = "dyck"
    level = CONTEXT_FREE
    classes = 2
    signs = SIGNS
    sequence_hint = "brackets: ([])[]"

    kinds: int = option(2, "Kinds of bracket", 1, len(SIGNS) // 2)

    @property
    def alphabet(self) -> Sequence[int]:
        return range(2 * self.kinds)

    def draw(self, length: int, rng: np.random.Generator) -> String:
        """An odd length loses one, but for half of its near misses, which have a bracket too many."""
        string = self._balanced(length // 2, rng)
        if string and rng.random() < 0.5:
            return string
        if not string or (length % 2 and rng.random() < 0.5):
            string.insert(rng.integers(length), self._any_bracket(rng))
            return string
        while is_balanced(string):
            for _ in range(rng.integers(1, 3)):
                self._edit(string, rng)
        return string

    def answers_to(self, string: String) -> Sequence[int]:
        return [int(is_balanced(string))]

    def strings(self, length: int) -> Iterator[String]:
        """Any row of brackets has an answer, so the far misses are listed too."""
        yield from product(self.alphabet, repeat=length)
        if length % 2 and length > 1:
            yield from product(self.alphabet, repeat=length - 1)

    def from_text(self, text: str) -> Episode | None:
        """Brackets mark rows only where there are numbers."""
        return None if re.search(r"\d", text) else self.from_words(text.replace(",", " ").split())

    def from_words(self, words: Sequence[str]) -> Episode | None:
        return None if not words or any(map(str.isdecimal, words)) else super().from_words(words)

    def _balanced(self, pairs: int, rng: np.random.Generator) -> list[int]:
        """A coin says whether to open or to close, wherever both can be done."""
        to_open = random_string(self.alphabet[::2], pairs, rng)
        string: list[int] = []
        unclosed: list[int] = []
        for heads in (rng.random(2 * pairs) < 0.5).tolist():
            if to_open and (heads or not unclosed):
                unclosed.append(to_open.pop())
                string.append(unclosed[-1])
            else:
                string.append(unclosed.pop() + 1)
        return string

    def _edit(self, string: list[int], rng: np.random.Generator) -> None:
        here, there = rng.integers(len(string), size=2).tolist()
        match rng.choice(["replace", "move", "swap", "swap neighbours"]):
            case "replace":
                string[here] = self._any_bracket(rng)
            case "move":
                string.insert(there, string.pop(here))
            case "swap":
                string[here], string[there] = string[there], string[here]
            case "swap neighbours":
                string[here], string[here - 1] = string[here - 1], string[here]

    def _any_bracket(self, rng: np.random.Generator) -> int:
        return int(rng.integers(len(self.alphabet)))


def match_brackets(string: String) -> tuple[list[int], int | None]:
    """The brackets that are still open, and the place of the first that closes nothing, where the reading stops."""
    unclosed: list[int] = []
    for place, symbol in enumerate(string):
        if symbol % 2 == 0:
            unclosed.append(symbol)
        elif unclosed and unclosed[-1] == symbol - 1:
            unclosed.pop()
        else:
            return unclosed, place
    return unclosed, None


def is_balanced(string: String) -> bool:
    unclosed, stray = match_brackets(string)
    return not unclosed and stray is None
