"""Find the hidden bit of a string that is written twice."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from ..errors import InputError
from .base import CONTEXT_SENSITIVE, String, StringTask, random_string
from .typed import misplaced

BITS = (0, 1)
HIDDEN, PADDING = 2, 3
SIGNS = {HIDDEN: "?", PADDING: "_"}


class MissingDuplicate(StringTask):
    """Read random bits written twice, with one replaced by 2 (?), then 3 (_) if the length is odd. Answer that bit.

    Example: 0110?1 gives 1
    """

    name = "missing-duplicate"
    level = CONTEXT_SENSITIVE
    symbols = 4
    classes = 2
    signs = SIGNS
    least_length = 2
    sequence_hint = "bits written twice, with ? for one of them: 0110?1"

    def draw(self, length: int, rng: np.random.Generator) -> String:
        half = random_string(BITS, length // 2, rng)
        return _written_twice(half, int(rng.integers(2 * len(half))), length)

    def answers_to(self, string: String) -> Sequence[int]:
        half = len(string) // 2
        return [string[(string.index(HIDDEN) + half) % (2 * half)]]

    def strings(self, length: int) -> Iterator[String]:
        length = max(length, self.least_length)
        for half in product(BITS, repeat=length // 2):
            for hidden in range(2 * len(half)):
                yield _written_twice(half, hidden, length)

    def check(self, string: String) -> None:
        half = len(string) // 2
        if len(string) % 2 and string[-1] != PADDING:
            raise InputError(f"the string has {len(string)} symbols. Write two halves of the same length.")
        if HIDDEN not in string:
            raise InputError("no bit is hidden. Replace one by ?.")
        hidden = string.index(HIDDEN)
        for index, symbol in enumerate(string[: 2 * half]):
            if symbol not in BITS and index != hidden:
                raise misplaced(index, self.show_symbol(symbol), "a bit: there is one ?, and _ only ends an odd length")
        for index in range(half):
            first, second = string[index], string[half + index]
            if first != second and HIDDEN not in (first, second):
                raise misplaced(half + index, str(second), f"{first}, as at place {index + 1}")


def _written_twice(half: String, hidden: int, length: int) -> String:
    string = [*half, *half]
    string[hidden] = HIDDEN
    if length % 2:
        string.append(PADDING)
    return string
