"""Bracketed expressions modulo 5: d, -d, (d), (-d), and (left operator right)."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .base import String
from .listing import spell_out
from .typed import cut_short, misplaced

MODULUS = 5
DIGITS = range(MODULUS)
PLUS, MINUS, TIMES, OPEN, CLOSE, UNKNOWN, EQUALS = range(5, 12)
SIGNS = {PLUS: "+", MINUS: "-", TIMES: "*", OPEN: "(", CLOSE: ")", UNKNOWN: "x", EQUALS: "="}

# What stands before and after the digit, in the expressions of length 1 to 4.
_AROUND_DIGIT: dict[int, tuple[String, String]] = {
    1: ((), ()),
    2: ((MINUS,), ()),
    3: ((OPEN,), (CLOSE,)),
    4: ((OPEN, MINUS), (CLOSE,)),
}


def draw_expression(length: int, operators: Sequence[int], rng: np.random.Generator) -> list[int]:
    string = [0] * length
    chances = iter(rng.random(length).tolist())
    gaps = [(0, length)]
    while gaps:
        first, size = gaps.pop()
        if size in _AROUND_DIGIT:
            before, after = _AROUND_DIGIT[size]
            string[first : first + size] = *before, int(next(chances) * MODULUS), *after
            continue
        left = 1 + int(next(chances) * (size - 4))
        string[first] = OPEN
        string[first + 1 + left] = operators[int(next(chances) * len(operators))]
        string[first + size - 1] = CLOSE
        gaps += (first + 1, left), (first + 2 + left, size - 3 - left)
    return string


def every_expression(length: int, operators: Sequence[int]) -> Iterator[String]:
    # A place is a chain of what is still to write: (a length or some symbols, the rest of the chain).
    def choices(place: tuple[Any, Any]) -> Iterator[tuple[String, Any]]:
        part, rest = place
        if isinstance(part, list):
            yield part, rest
        elif part in _AROUND_DIGIT:
            before, after = _AROUND_DIGIT[part]
            for digit in DIGITS:
                yield [*before, digit, *after], rest
        else:
            for left in range(1, part - 3):
                right_onwards = (part - 3 - left, ([CLOSE], rest))
                for operator in operators:
                    yield [OPEN], (left, ([operator], right_onwards))

    return spell_out((length, None), choices)


def value_of(expression: String, x: int = 0) -> int:
    """The value of a well-formed expression."""
    outer: list[tuple[int, int | None]] = []
    value, sign = 0, 1
    operator: int | None = PLUS  # None once it has its right side
    for symbol in expression:
        if symbol == OPEN:
            outer.append((value, operator))
            value, operator = 0, PLUS
        elif symbol == CLOSE:
            left, operator = outer.pop()
            value, operator = _apply(operator, left, value), None
        elif symbol < MODULUS or symbol == UNKNOWN:
            digit = x if symbol == UNKNOWN else symbol
            value, operator, sign = _apply(operator, value, sign * digit), None, 1
        elif operator is None:
            operator = symbol
        else:
            sign = -1
    return value


def _apply(operator: int | None, left: int, right: int) -> int:
    if operator == TIMES:
        return left * right % MODULUS
    if operator == MINUS:
        return (left - right) % MODULUS
    return (left + right) % MODULUS


def check_expression(expression: String, operators: Sequence[int], operands: Sequence[int]) -> None:
    """Raise an InputError at the first symbol that does not fit."""
    has_operator: list[bool] = []  # for each bracket that is open
    beginnings = [*operands, MINUS, OPEN]
    fitting = beginnings
    for index, symbol in enumerate(expression):
        if symbol not in fitting:
            raise misplaced(index, SIGNS.get(symbol, str(symbol)), _advice(fitting))
        if symbol == OPEN:
            has_operator.append(False)
        elif symbol == MINUS and fitting == beginnings:
            fitting = list(operands)
        elif symbol in operators:
            has_operator[-1] = True
            fitting = beginnings
        else:
            if symbol == CLOSE:
                has_operator.pop()
            fitting = _after_operand(symbol, has_operator, operators)
    if fitting:
        raise cut_short(len(expression), _advice(fitting))


def _after_operand(last: int, has_operator: list[bool], operators: Sequence[int]) -> list[int]:
    if not has_operator:
        return []
    if has_operator[-1]:
        return [CLOSE]
    return list(operators) if last == CLOSE else [*operators, CLOSE]


def _advice(fitting: Sequence[int]) -> str:
    if not fitting:
        return "each operation in brackets of its own, as in ((1+2)-3)"
    if len(fitting) == 1:
        return "a closing bracket: each operation has brackets of its own, as in ((1+2)-3)"
    return "one of " + " ".join(SIGNS.get(symbol, str(symbol)) for symbol in fitting)
