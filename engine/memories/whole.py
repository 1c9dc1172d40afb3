"""How any number becomes a whole one. The kernels compile these very functions."""

import numpy as np

# Up to here, a float holds every whole number and its remainders exactly.
LARGEST = 1e15


def whole(value: float) -> float:
    """The nearest whole number, with a half going up. NaN, inf and anything past ±10^15 count as 0."""
    return float(np.floor(value + 0.5)) if abs(value) <= LARGEST else 0.0


def floor_mod(a: float, b: float) -> float:
    """`a % b`, which is `a` where `b` is 0. On whole numbers it is Python's."""
    return a if b == 0 else a - b * float(np.floor(a / b))


def wrapped(value: float, count: float) -> float:
    """One of 0 to `count - 1`: the value made whole, modulo the count."""
    return floor_mod(whole(value), count)


# The same three for an exported champion, which imports `math`.
SOURCE = '''def whole(value):
    """The nearest whole number. NaN, inf and anything past 1e15 count as 0."""
    return math.floor(value + 0.5) if abs(value) <= 1e15 else 0


def mod(a, b):
    if b == 0:
        return a
    quotient = a / b
    return a - b * (float(math.floor(quotient)) if math.isfinite(quotient) else quotient)


def wrapped(value, count):
    return whole(value) % count'''
