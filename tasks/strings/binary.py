"""Sums, products and roots of binary numbers."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..errors import InputError
from .base import CONTEXT_SENSITIVE, String, StringTask, random_string
from .typed import cut_short, misplaced

BETWEEN = END = 2
PLUS_SIGN = {BETWEEN: "+"}
TIMES_SIGN = {BETWEEN: "*"}


class _TwoNumbers(StringTask):
    """Two random numbers above 0, lowest bit first, with 2 between. The answer is written alike, and ends in 2."""

    level = CONTEXT_SENSITIVE
    symbols = 3
    classes = 3
    end_mark = END
    least_length = 3

    def combine(self, left: int, right: int) -> int:
        raise NotImplementedError

    def draw(self, length: int, rng: np.random.Generator) -> String:
        left = int(rng.integers(1, length - 1))
        return [*_draw_number(left, rng), BETWEEN, *_draw_number(length - 1 - left, rng)]

    def answers_to(self, string: String) -> Sequence[int]:
        between = string.index(BETWEEN)
        left, right = string[:between], string[between + 1 :]
        result = self.combine(_number(left[::-1]), _number(right[::-1]))
        return [*reversed(_bits(result, result.bit_length())), END]

    def strings(self, length: int) -> Iterator[String]:
        length = max(length, self.least_length)
        for width in range(1, length - 1):
            for left in _every_number(width):
                for right in _every_number(length - 1 - width):
                    yield [*left, BETWEEN, *right]

    def check(self, string: String) -> None:
        sign = self.show_symbol(BETWEEN)
        places = [index for index, symbol in enumerate(string) if symbol == BETWEEN]
        if not places:
            raise cut_short(len(string), f"{sign} and a second number")
        if len(places) > 1:
            raise misplaced(places[1], sign, f"two numbers with one {sign} between")
        for side, bits in (("before", string[: places[0]]), ("after", string[places[0] + 1 :])):
            if 1 not in bits:
                raise InputError(f"place {places[0] + 1}: write a number above 0 {side} the {sign}.")


class BinaryAddition(_TwoNumbers):
    """Read two random numbers above 0, lowest bit first, split at random. Answer their sum, then 2.

    Example: 101+11 gives 0 0 0 1 end
    """

    name = "binary-addition"
    signs = PLUS_SIGN
    sequence_hint = "two binary numbers, lowest bit first: 101+11"

    def combine(self, left: int, right: int) -> int:
        return left + right


class BinaryMultiplication(_TwoNumbers):
    """Read two random numbers above 0, lowest bit first, split at random. Answer their product, then 2.

    Example: 01*11 gives 0 1 1 end
    """

    name = "binary-multiplication"
    signs = TIMES_SIGN
    sequence_hint = "two binary numbers, lowest bit first: 01*11"

    def combine(self, left: int, right: int) -> int:
        return left * right


class ComputeSqrt(StringTask):
    """Read a random number above 0, highest bit first. Answer the floor of its root, in ceil(n / 2) bits.

    Example: 11010 gives 1 0 1
    """

    name = "compute-sqrt"
    level = CONTEXT_SENSITIVE
    symbols = 2
    classes = 2
    sequence_hint = "a binary number, highest bit first: 11010"

    def draw(self, length: int, rng: np.random.Generator) -> String:
        return _draw_number(length, rng)

    def answers_to(self, string: String) -> Sequence[int]:
        return _bits(math.isqrt(_number(string)), math.ceil(len(string) / 2))

    def strings(self, length: int) -> Iterator[String]:
        return _every_number(length)

    def check(self, string: String) -> None:
        if 1 not in string:
            raise InputError("the number must be above 0. Make one of its bits 1.")


def _draw_number(width: int, rng: np.random.Generator) -> list[int]:
    while True:
        bits = random_string((0, 1), width, rng)
        if 1 in bits:
            return bits


def _every_number(width: int) -> Iterator[list[int]]:
    return (_bits(number, width) for number in range(1, 2**width))


def _number(highest_first: String) -> int:
    return int("".join(map(str, highest_first)), 2)


def _bits(number: int, width: int) -> list[int]:
    """Highest bit first."""
    return [int(bit) for bit in f"{number:0{width}b}"]
