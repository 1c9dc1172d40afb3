"""Tasks whose answers are the symbols of the string, in another order."""

from collections.abc import Sequence

from .base import CONTEXT_FREE, CONTEXT_SENSITIVE, String, StringTask
from .piles import PileMachine, repeating, reversing


class ReverseString(StringTask):
    """Read random bits. Answer them, last first.

    Example: 0111 gives 1 1 1 0
    """

    name = "reverse-string"
    level = CONTEXT_FREE
    symbols = 2
    classes = 2

    def answers_to(self, string: String) -> Sequence[int]:
        return string[::-1]

    @property
    def pile_machine(self) -> PileMachine:
        return reversing(self.alphabet)


class DuplicateString(StringTask):
    """Read random bits. Answer them twice.

    Example: 011 gives 0 1 1 0 1 1
    """

    name = "duplicate-string"
    level = CONTEXT_SENSITIVE
    symbols = 2
    classes = 2

    def answers_to(self, string: String) -> Sequence[int]:
        return [*string, *string]

    @property
    def pile_machine(self) -> PileMachine:
        return repeating(self.alphabet, 2)


class OddsFirst(StringTask):
    """Read random bits. Answer those at the odd places, counting from 0, and then those at the even places.

    Example: 01001 gives 1 0 0 0 1
    """

    name = "odds-first"
    level = CONTEXT_SENSITIVE
    symbols = 2
    classes = 2

    def answers_to(self, string: String) -> Sequence[int]:
        return [*string[1::2], *string[::2]]


class BucketSort(StringTask):
    """Read random digits 0-4. Answer them, smallest first.

    Example: 30412 gives 0 1 2 3 4
    """

    name = "bucket-sort"
    level = CONTEXT_SENSITIVE
    symbols = 5
    classes = 5
    sequence_hint = "digits 0-4: 3 0 4 1 or 3041"

    def answers_to(self, string: String) -> Sequence[int]:
        return sorted(string)
