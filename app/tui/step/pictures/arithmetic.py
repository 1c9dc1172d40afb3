"""The string tasks that calculate: with brackets, and with binary numbers."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import ClassVar, NamedTuple

from memgp.tasks.strings.binary import BETWEEN
from memgp.tasks.strings.dyck import match_brackets
from memgp.tasks.strings.expressions import CLOSE, MINUS, MODULUS, OPEN, PLUS, UNKNOWN, value_of

from ..drawing import MUTED, Piece
from .string import StringPicture, last_part
from .tape import LABEL, Row, labelled

_MOST_BITS_IN_DECIMAL = 32


class _Bracket(NamedTuple):
    opened_at: int
    value: Sequence[int]


class Brackets(StringPicture):
    """Each bracket gives way to its value as it closes. What is left is what a solver must keep in mind."""

    title = "Brackets, modulo 5"

    @cached_property
    def _closed(self) -> dict[int, _Bracket]:
        """By the place at which each closes."""
        closed: dict[int, _Bracket] = {}
        pending: list[tuple[int, list[int]]] = [(0, [])]
        for place, symbol in enumerate(self.string):
            if symbol == OPEN:
                pending.append((place, []))
            elif symbol == CLOSE:
                opened_at, inside = pending.pop()
                closed[place] = _Bracket(opened_at, _simplest(inside))
                pending[-1][1].extend(closed[place].value)
            else:
                pending[-1][1].append(symbol)
        return closed

    def _text(self, symbols: Sequence[int]) -> str:
        return "".join(map(self.task.show_symbol, symbols))

    def running(self) -> list[Row]:
        values = [""] * len(self.string)
        for place, bracket in self._closed.items():
            values[place] = self._text(bracket.value).strip("()")
        return [Row("value", values, ahead=False)]

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        text, place = "", read - 1
        while place >= 0 and len(text) <= width:
            opened_at, value = self._closed.get(place, (place, self.string[place : place + 1]))
            text, place = self._text(value) + text, opened_at - 1
        return labelled("so far", last_part(text, width - LABEL))


class Equation(Brackets):
    title = "Solve for x, modulo 5"


def _simplest(expression: Sequence[int]) -> list[int]:
    """A digit, or else a digit plus or minus x."""
    constant = value_of(expression, x=0)
    slope = (value_of(expression, x=1) - constant) % MODULUS
    return [OPEN, constant, PLUS if slope == 1 else MINUS, UNKNOWN, CLOSE] if slope else [constant]


class Balance(StringPicture):
    title = "Open brackets"

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        unclosed, stray = match_brackets(self.string[:read])
        if stray is not None:
            place, bracket = stray + 1, self.task.show_symbol(self.string[stray])
            reason = f"symbol {place:,}, {bracket}, has no partner"
            return labelled("broken", reason if len(reason) <= width - LABEL else f"by {bracket} at {place:,}")
        return labelled("open", last_part(" ".join(map(self.task.show_symbol, unclosed)), width - LABEL) or "none")


class Product(StringPicture):
    title = "Product, lowest bit first"
    sign: ClassVar[str] = "*"

    @cached_property
    def numbers(self) -> tuple[list[int], list[int]]:
        between = self.string.index(BETWEEN)
        return self.string[:between], self.string[between + 1 :]

    def working(self) -> list[Row]:
        """The two numbers, bit by bit over the answer."""
        columns = len(self.wanted)
        left, right = ([*map(str, bits), *[""] * columns][:columns] for bits in self.numbers)
        return [Row("left", left), Row(f"{self.sign} right", right)]

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        left, right, result = (_decimal(bits[::-1]) for bits in (*self.numbers, self.wanted[:-1]))
        return labelled("decimal", f"{left} {self.sign} {right} = {result}")


class Sum(Product):
    title, sign = "Sum, lowest bit first", "+"

    @cached_property
    def _columns(self) -> list[tuple[int, int, int]]:
        """For each answer: the two bits, and the carry that comes in."""
        count = len(self.wanted)
        left, right = ([*bits, *[0] * count][:count] for bits in self.numbers)
        carries = accumulate(zip(left, right, strict=True), lambda carry, bits: (carry + sum(bits)) // 2, initial=0)
        return list(zip(left, right, carries, strict=False))

    def working(self) -> list[Row]:
        return [*super().working(), Row("carry", ["1" * carry for _, _, carry in self._columns], ahead=False)]

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        if answer is None or answer == len(self.wanted) - 1:
            return super().note(read, answer, width)
        left, right, carry = self._columns[answer]
        carried, bit = divmod(left + right + carry, 2)
        return labelled("column", f"{left} + {right} + carry {carry} = {bit}", (f", carry {carried}", MUTED))


class Root(StringPicture):
    title = "Square root, highest bit first"

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        return labelled("decimal", f"√{_decimal(self.string)} = {_decimal(self.wanted)}", (", rounded down", MUTED))


def _decimal(highest_first: Sequence[float]) -> str:
    """A long number is given by its power of two."""
    value = int("".join("1" if bit else "0" for bit in highest_first), 2)
    if value.bit_length() <= _MOST_BITS_IN_DECIMAL:
        return str(value)
    power = value.bit_length() - 1
    return f"({value / 2**power:.2f}·2^{power})"
