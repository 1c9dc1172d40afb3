"""What is known about a function."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import cached_property
from typing import Any


class Sort(Enum):
    """What an operand or a result is. Where a number is taken, a name reads 0. A condition is true unless it is 0."""

    NUMBER = "number"
    CONDITION = "condition"
    ANY = "any"


class Binding(IntEnum):
    """How tightly a sign holds its operands, as in Python."""

    IF = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    PRODUCT = 6
    MINUS = 7
    CALL = 8


@dataclass(frozen=True)
class Function:
    """`python`, `sign` and `latex` are templates, with {0}, {1} and {2} for the operands."""

    # As DEAP's text has it.
    name: str
    # Its meaning, as an expression of floats. {value} is its instruction's own number.
    python: str
    takes: tuple[Sort, ...] = (Sort.NUMBER, Sort.NUMBER)
    gives: Sort = Sort.NUMBER
    # Its word in --ops. Rules may use just the functions that have one.
    word: str = ""
    # How people write it, unless that is `word(...)`.
    sign: str = ""
    binding: Binding = Binding.CALL
    latex: str = ""
    # The plain functions that `python` calls, besides those of `math`.
    helpers: tuple[Callable[..., Any], ...] = ()
    # How often the search draws it, against the others, unless --ops lists the functions.
    odds: int = 0
    # Whether whole operands give a whole result, and whether their remainders alone decide the result's.
    keeps_whole: bool = True
    keeps_remainders: bool = False

    @property
    def arity(self) -> int:
        return len(self.takes)

    @property
    def is_lazy(self) -> bool:
        """Whether its first operand decides which of the others are worked out."""
        return self.arity > 1 and self.takes[0] is Sort.CONDITION

    @property
    def latex_encloses(self) -> bool:
        """Whether its LaTeX sets its operands apart, as a fraction does, so that no brackets are needed."""
        return self.latex.startswith((r"\frac", r"\left", r"\begin"))

    @cached_property
    def notation(self) -> str:
        operands = ", ".join(f"{{{place}}}" for place in range(self.arity))
        return self.sign or f"{self.word}({operands})"

    @cached_property
    def symbol(self) -> str:
        """Its sign or its word alone, as a drawn tree shows it."""
        return re.sub(r"\{\d\}", " ", self.sign).split()[0] if self.sign else self.word

    @cached_property
    def operand_bindings(self) -> tuple[int, ...]:
        """An operand that binds less tightly than this needs brackets."""
        if self.binding is Binding.CALL:
            return (Binding.IF,) * self.arity
        if self.binding is Binding.IF:
            return Binding.OR, Binding.OR, Binding.IF
        if self.binding is Binding.COMPARISON:  # without brackets, `a < b == c` would read as a chain
            return Binding.SUM, Binding.SUM
        # Float arithmetic is not associative, so the right side keeps its brackets.
        return (self.binding, self.binding + 1)[: self.arity]
