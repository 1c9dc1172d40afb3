"""Which of a task's symbols are numbers and which are names. Episodes hold a name as its code, a whole number."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

from .errors import quoted

# What a task declares for one input: the names of the codes 0, 1, 2..., or a name for each of some codes.
Names = Sequence[str] | Mapping[int, str]

ASK = "ask"
_LARGEST_CODE = 2**53


@dataclass(frozen=True)
class Alphabet:
    """The symbols of one input. `numbers` is None where any other value may come, whole or not."""

    numbers: range | tuple[int, ...] | None = None
    names: tuple[tuple[int, str], ...] = ()

    @classmethod
    def named(cls, names: Names) -> "Alphabet":
        if isinstance(names, Mapping):
            return cls(None, tuple(sorted((int(code), name) for code, name in names.items())))
        return cls((), tuple(enumerate(names)))

    @cached_property
    def name_of(self) -> dict[float, str]:
        return {float(code): name for code, name in self.names}

    @cached_property
    def code_of(self) -> dict[str, int]:
        return {name: code for code, name in self.names}


@dataclass(frozen=True)
class Lexicon:
    """An alphabet for each input, and the names of the classes, if they have names.

    `ask` is the input that is 1 on the steps that ask for an answer, in a task whose first input is its symbol.
    That symbol means nothing on those steps, unless the task `has_cues`.
    """

    alphabets: tuple[Alphabet, ...]
    answers: tuple[str, ...] = ()
    ask: int | None = None
    has_cues: bool = False

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Every name once. Those of the classes come first, so a class's name has its number as its place."""
        of_inputs = [name for alphabet in self.alphabets for _, name in alphabet.names]
        return tuple(dict.fromkeys([*self.answers, *of_inputs]))

    @property
    def is_whole(self) -> bool:
        """Whether the task says that its inputs are all names or whole numbers."""
        return all(alphabet.numbers is not None for alphabet in self.alphabets)

    @property
    def has_names(self) -> bool:
        """Whether some input is shown by name."""
        return self.asks_by_name or any(alphabet.names for alphabet in self.alphabets)

    @property
    def asks_by_name(self) -> bool:
        return self.ask is not None and not self.has_cues

    def input_name(self, row: Sequence[float], column: int) -> str | None:
        """What that input of a step is called, or None if it is a number. The row may go on past the inputs."""
        if column == 0 and self.asks_by_name and row[self.ask or 0] == 1:
            return ASK
        return self.alphabets[column].name_of.get(row[column]) if column < len(self.alphabets) else None

    def input_code(self, name: str, column: int) -> int | None:
        """The reverse of `input_name`, for what a user types. Letter case counts only where it tells names apart."""
        codes = self.alphabets[column].code_of | ({ASK: 0} if column == 0 and self.asks_by_name else {})
        alike = [code for known, code in codes.items() if known.lower() == name.lower()]
        return alike[0] if len(alike) == 1 else codes.get(name)

    def named(self, row: Sequence[float]) -> list[str | float]:
        """The row with names in the place of their codes."""
        return [self.input_name(row, column) or value for column, value in enumerate(row)]

    def answer_name(self, answer: float) -> str | None:
        return self.answers[int(answer)] if float(answer).is_integer() and 0 <= answer < len(self.answers) else None


def names_problem(names: object) -> str:
    """Why this is no declaration of names, or nothing if it is one."""
    if not isinstance(names, Mapping | tuple | list):
        return "Give a tuple of names, such as ('a', 'b'), or a dict from code to name, such as {10: '+'}."
    named = dict(names) if isinstance(names, Mapping) else dict(enumerate(names))
    for code, name in named.items():
        if not isinstance(code, Integral) or abs(int(code)) > _LARGEST_CODE:
            return f"The code {quoted(code)} is not a whole number within ±2^53."
        if not isinstance(name, str) or not name.isprintable() or name.split() != [name]:
            return f"The name {quoted(name)} must be text without spaces."
        if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", name, re.IGNORECASE):
            return f"The name {quoted(name)} would be read as a number. Give it a letter, or leave it unnamed."
    for name, count in Counter(named.values()).most_common(1):
        if count > 1:
            return f"The name {quoted(name)} stands twice. Give each code its own."
    return ""


def symbol_names_problem(declared: object, inputs: Sequence[str]) -> str:
    if not isinstance(declared, Mapping):
        return "Give a dict from an input to its names, such as {'letter': ('a', 'b')}."
    for name, names in declared.items():
        if name not in inputs:
            return f"{quoted(name)} is not one of its inputs: {', '.join(inputs)}."
        if problem := names_problem(names):
            return problem
    return ""


def answer_names_problem(declared: object, classes: int | None) -> str:
    if not isinstance(declared, tuple | list):
        return "Give a tuple with a name for each class, such as ('no', 'yes')."
    if declared and len(declared) != classes:
        return f"There are {len(declared)} names, so set classes = {len(declared)} in a task without a list."
    return names_problem(declared)


def signs_problem(declared: object) -> str:
    if not isinstance(declared, Mapping):
        return "Give a dict from symbol to name, such as {0: 'a', 1: 'b'}."
    if ASK in declared.values():
        return f"The name {ASK!r} is that of the steps that ask. Choose another."
    return names_problem(declared)
