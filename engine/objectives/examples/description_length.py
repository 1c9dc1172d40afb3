"""The pick from a front: the program that describes the training answers in the fewest bits.

A larger program must save more bits on the answers than its own nodes cost. So it is not picked for fitting noise.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

BITS_PER_NODE = 5.0
# An error below this share of the answers' standard deviation counts as none, so rounding buys no nodes.
SMALLEST_ERROR = 1e-6


class Fit(NamedTuple):
    """A program on the training answers. `loss` is its number of wrong answers, or its sum of squared errors."""

    nodes: int
    loss: float
    fitted_constants: int = 0


class Answers(NamedTuple):
    """What is to be described: `count` answers, each one of `classes`, or else real with that standard deviation."""

    count: int
    classes: int = 0
    spread: float = 0.0

    @property
    def rule(self) -> str:
        errors = "the size of its errors" if self.spread else "the bits to point out and correct its wrong answers"
        return f"the shortest description of the training answers: {BITS_PER_NODE:g} bits a node, plus {errors}"


def bits(fit: Fit, answers: Answers) -> float:
    of_program = BITS_PER_NODE * fit.nodes + fit.fitted_constants * math.log2(answers.count) / 2
    return of_program + (_bits_of_errors if answers.spread else _bits_of_corrections)(fit.loss, answers)


def shortest(front: Sequence[Fit], answers: Answers) -> int:
    """The place of the pick. Of equals, it is the smallest."""
    return min(range(len(front)), key=lambda place: (bits(front[place], answers), front[place].nodes))


def _bits_of_corrections(wrong: float, answers: Answers) -> float:
    """Which answers are wrong, and what each should be. Being wrong more often than chance saves nothing."""
    count, others = answers.count, max(answers.classes - 1, 1)
    wrong = min(wrong, count * others / (others + 1))
    ways_to_place = math.lgamma(count + 1) - math.lgamma(wrong + 1) - math.lgamma(count - wrong + 1)
    return ways_to_place / math.log(2) + wrong * math.log2(others)


def _bits_of_errors(squared_errors: float, answers: Answers) -> float:
    """Gaussian errors, written to the precision of the smallest error that counts."""
    if not math.isfinite(squared_errors):
        return math.inf
    error = math.sqrt(squared_errors / answers.count) / answers.spread
    return answers.count * math.log2(max(error / SMALLEST_ERROR, 1.0))
