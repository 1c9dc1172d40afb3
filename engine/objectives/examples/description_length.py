"""The rule for the pick from a front: the program that describes the training answers in the fewest bits.

A larger program must save more bits on the answers than its own nodes cost. So it is not picked for fitting noise.
"""

import math
from typing import NamedTuple

BITS_PER_NODE = 5.0
_BITS_PER_DIGIT = math.log2(10)
# An error below this share of the answers' standard deviation counts as none, so rounding buys no nodes.
SMALLEST_ERROR = 1e-6


class Answers(NamedTuple):
    """What is to be described: `total` answers, each one of `classes`, or real where that is 0."""

    total: int
    classes: int

    def bits(self, loss: float) -> float:
        """`loss` is the share of wrong answers, or the error of real ones in units of their standard deviation."""
        if self.classes:
            return bits_of_corrections(loss * self.total, self.total, self.classes)
        return bits_of_errors(loss, self.total)

    @property
    def rule(self) -> str:
        errors = "the bits to correct its wrong answers" if self.classes else "its digits and the size of its errors"
        return (
            f"the shortest description of {self.total:,} training answers: {BITS_PER_NODE:g} bits a node, plus {errors}"
        )


def bits_of_corrections(wrong: float, count: int, classes: int) -> float:
    """Which answers are wrong, and what each should be. Being wrong more often than chance saves nothing."""
    others = max(classes - 1, 1)
    wrong = min(wrong, count * others / (others + 1))
    ways_to_place = math.lgamma(count + 1) - math.lgamma(wrong + 1) - math.lgamma(count - wrong + 1)
    return ways_to_place / math.log(2) + wrong * math.log2(others)


def bits_of_errors(error: float, count: int) -> float:
    """Gaussian errors, written to the precision of the smallest error that counts."""
    return count * math.log2(max(error / SMALLEST_ERROR, 1.0))


def bits_of_number(value: float) -> float:
    """Its significant digits. A node pays for the first of a whole number."""
    if not math.isfinite(value):
        return 0.0
    digits = len(f"{abs(value):.15e}".partition("e")[0].replace(".", "").rstrip("0"))
    return _BITS_PER_DIGIT * max(digits - (0.9 if float(value).is_integer() else 0), 0)
