"""What the kernels need to be made from the functions' records."""

from collections.abc import Callable, Iterable

import numpy as np

from ..functions.builtin import FUNCTIONS, HELPERS
from ..functions.numbers import floor, is_name, name_place
from .jit import allow_in_kernels, compiled_as

NAMES = HELPERS


@compiled_as(floor)
def _floor(value: float) -> float:
    """One instruction, which Python's own floor is not: it gives an integer."""
    return float(np.floor(value))


allow_in_kernels(is_name, name_place, *(helper for function in FUNCTIONS for helper in function.helpers))


def branches(signature: str, numbers: Iterable[int], statement: Callable[[int], str], otherwise: str = "pass") -> str:
    """The source of a function that runs the statement of the number which is its first argument."""
    first = signature.partition("(")[2].partition(",")[0]
    lines = [f"def {signature}:"]
    for place, number in enumerate(numbers):
        lines.append(f"    {'elif' if place else 'if'} {first} == {number}:")
        lines += [f"        {line}" for line in statement(number).splitlines()]
    return "\n".join([*lines, "    else:", f"        {otherwise}"])
