"""Whole numbers and names. The kernels compile these very functions, and the Python export carries them."""

import math

# Up to here, a float holds every whole number and its remainders exactly.
LARGEST = 1e15
MOST_NAMES = 1_000_000
# A running program holds a name as one of a run of floats that lie far from any number with a use.
_NAME_SPACING = 2.0**900
_FIRST_NAME = 6_364_136_223_846_793 * _NAME_SPACING


def floor(value: float) -> float:
    return float(math.floor(value)) if math.isfinite(value) else value


def whole(value: float) -> float:
    """The nearest whole number, with a half going up. NaN, inf and anything past 1e15 count as 0."""
    return floor(value + 0.5) if abs(value) <= 1e15 else 0.0


def mod(a: float, b: float) -> float:
    """`a % b`, which is `a` where `b` is 0. On whole numbers it is Python's."""
    return a if b == 0 else a - b * floor(a / b)


def wrapped(value: float, count: float) -> float:
    """One of 0 to `count - 1`: the value made whole, modulo the count."""
    return mod(whole(value), count)


def name_value(place: int) -> float:
    """How a program holds the name at that place in its task's lexicon."""
    return _FIRST_NAME + place * _NAME_SPACING


def is_name(value: float) -> bool:
    return (value >= _FIRST_NAME) & (value < _FIRST_NAME + MOST_NAMES * _NAME_SPACING)


def name_place(value: float) -> float:
    return (value - _FIRST_NAME) * (1 / _NAME_SPACING)


def as_number(value: float, named_classes: float) -> float:
    """A name reads 0. As an answer, the name of a class reads as that class."""
    if not is_name(value):
        return value
    return name_place(value) if name_place(value) < named_classes else 0.0
