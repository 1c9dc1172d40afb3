"""Arithmetic modulo 5: without brackets, with them, and with an unknown."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..episode import Episode
from ..errors import InputError
from .base import CONTEXT_FREE, String, StringTask
from .expressions import (
    CLOSE,
    DIGITS,
    EQUALS,
    MINUS,
    MODULUS,
    OPEN,
    PLUS,
    SIGNS,
    TIMES,
    UNKNOWN,
    check_expression,
    draw_expression,
    every_expression,
    value_of,
)
from .machine import MachineTask
from .typed import cut_short, misplaced

OPERATORS = (PLUS, MINUS, TIMES)
# Without a product, an equation has exactly one solution.
SUM_OPERATORS = (PLUS, MINUS)


class _Sum(NamedTuple):
    finished_terms: int
    term: int
    wants_digit: bool


class ModularArithmetic(MachineTask):
    """Read random digits 0-4 with + - * between. Answer the value modulo 5, * first. An even length loses one.

    Example: 3+4*2 gives 1
    """

    name = "modular-arithmetic"
    symbols = (*DIGITS, *OPERATORS)
    classes = MODULUS
    signs = SIGNS
    start = _Sum(0, 1, True)
    sequence_hint = "digits 0-4 with + - * between: 3+4*2"

    def allowed(self, state: _Sum) -> Sequence[int]:
        return DIGITS if state.wants_digit else OPERATORS

    def after(self, state: _Sum, symbol: int) -> _Sum:
        if symbol in DIGITS:
            return _Sum(state.finished_terms, state.term * symbol % MODULUS, False)
        if symbol == TIMES:
            return _Sum(state.finished_terms, state.term, True)
        sign = 1 if symbol == PLUS else -1
        return _Sum((state.finished_terms + state.term) % MODULUS, sign % MODULUS, True)

    def answer_in(self, state: _Sum) -> int | None:
        return None if state.wants_digit else (state.finished_terms + state.term) % MODULUS


class _BracketedTask(StringTask):
    level = CONTEXT_FREE
    classes = MODULUS
    signs = SIGNS

    def from_text(self, text: str) -> Episode | None:
        """The episode of a typed expression, whose brackets must not be taken for the marks around rows."""
        is_expression = re.search(r"[()]", text) and not re.search(r"[,;\[]", text)
        return self.from_words(text.split()) if is_expression else None

    def from_words(self, words: Sequence[str]) -> Episode | None:
        is_table = len(words) > 1 and all(word.isdecimal() for word in words)
        return None if is_table else super().from_words(words)


class ModularBrackets(_BracketedTask):
    """Read d, -d, (d), (-d) or, from length 5, (left operator right), split at random. Answer the value modulo 5.

    Example: ((1+2)*-4) gives 3
    """

    name = "modular-brackets"
    symbols = (*DIGITS, *OPERATORS, OPEN, CLOSE)
    sequence_hint = "digits 0-4 and + - *, each operation in brackets: ((1+2)*-4)"

    def draw(self, length: int, rng: np.random.Generator) -> String:
        return draw_expression(length, OPERATORS, rng)

    def answers_to(self, string: String) -> Sequence[int]:
        return [value_of(string)]

    def strings(self, length: int) -> Iterator[String]:
        return every_expression(length, OPERATORS)

    def check(self, string: String) -> None:
        check_expression(string, OPERATORS, DIGITS)


class SolveEquation(_BracketedTask):
    """Read a bracketed expression of + and - with one digit replaced by x, then = and its value. Answer x.

    Example: (1+x)=3 gives 2
    """

    name = "solve-equation"
    symbols = (*DIGITS, *SUM_OPERATORS, OPEN, CLOSE, UNKNOWN, EQUALS)
    least_length = 3
    sequence_hint = "digits 0-4, + - and one x, each operation in brackets: (1+x)=3"

    def draw(self, length: int, rng: np.random.Generator) -> String:
        expression = draw_expression(length - 2, SUM_OPERATORS, rng)
        # The first digit from a random place on, going round at the end.
        hidden = int(rng.integers(len(expression)))
        while expression[hidden] not in DIGITS:
            hidden = (hidden + 1) % len(expression)
        return _equation(expression, hidden)

    def answers_to(self, string: String) -> Sequence[int]:
        expression, value = string[:-2], string[-1]
        constant = value_of(expression, x=0)
        slope = value_of(expression, x=1) - constant  # 1 or -1, so it is its own inverse
        return [(value - constant) * slope % MODULUS]

    def strings(self, length: int) -> Iterator[String]:
        for expression in every_expression(max(length, self.least_length) - 2, SUM_OPERATORS):
            for hidden, symbol in enumerate(expression):
                if symbol in DIGITS:
                    yield _equation(expression, hidden)

    def check(self, string: String) -> None:
        equals = string.index(EQUALS) if EQUALS in string else len(string)
        if equals == 0:
            raise misplaced(0, "=", "an expression before it, as in (1+x)=3")
        check_expression(string[:equals], SUM_OPERATORS, (*DIGITS, UNKNOWN))
        if len(string) < equals + 2:
            raise cut_short(len(string), "the value, as in (1+x)=3")
        for index in range(equals + 1, len(string)):
            if index > equals + 1 or string[index] not in DIGITS:
                raise misplaced(index, self.show_symbol(string[index]), "one digit from 0 to 4 after =")
        unknowns = [index for index, symbol in enumerate(string) if symbol == UNKNOWN]
        if not unknowns:
            raise InputError("the equation has no x. Replace one digit before = by x.")
        if len(unknowns) > 1:
            raise misplaced(unknowns[1], "x", "a digit, as an equation has only one x")


def _equation(expression: String, hidden: int) -> String:
    return (*expression[:hidden], UNKNOWN, *expression[hidden + 1 :], EQUALS, value_of(expression))
