"""Options of tasks and of the search: how they are declared, checked, and read from text."""

import dataclasses
import math
import numbers
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from .errors import InputError, quoted, unknown


class Span(NamedTuple):
    """An inclusive range of whole numbers, written `10-20` or as one number."""

    low: int
    high: int

    def __str__(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}-{self.high}"

    def draw(self, rng: np.random.Generator) -> int:
        return int(rng.integers(self.low, self.high + 1))


@dataclasses.dataclass(frozen=True)
class Option:
    """The rule for one option. Its type is that of its default."""

    default: Any
    help: str = ""
    low: float = -math.inf
    high: float = math.inf
    choices: tuple[str, ...] = ()
    # Whether users give a file's path, and the value is that file's text.
    is_file: bool = False
    # A second name for its flag.
    alias: str | None = None

    @property
    def kind(self) -> type:
        """The type of its values. With no default, it is that of its bounds, or else text."""
        if self.default is not None:
            return type(self.default)
        return next((type(bound) for bound in (self.low, self.high) if math.isfinite(bound)), str)

    def field(self) -> Any:
        """This option as a field of a dataclass."""
        return dataclasses.field(default=self.default, metadata={"option": self})

    def read_given(self, name: str, value: object) -> Any:
        """Like `read`, but an option with no default is checked too, as a value of its `kind`."""
        if self.default is None:
            return dataclasses.replace(self, default=self.kind()).read(name, value)
        return self.read(name, value)

    def read(self, name: str, value: object) -> Any:
        """The checked value, from a value of the right type or from its text."""
        if isinstance(self.default, bool):
            flag = str(value).strip().lower()
            if flag not in ("true", "false"):
                raise InputError(f"{name} must be true or false, not {quoted(value)}.")
            return flag == "true"
        if isinstance(self.default, Span):
            return self._span(name, value)
        if isinstance(self.default, int | float):
            return self._number(name, value, type(self.default))
        if self.choices:
            choice = str(value).strip().lower()
            if choice not in self.choices:
                raise unknown(name, value, self.choices)
            return choice
        if isinstance(self.default, str) and not isinstance(value, str):
            raise InputError(f"{name} must be text, not {quoted(value)}.")
        return value

    def _number(self, name: str, value: Any, kind: type) -> Any:
        try:
            if isinstance(value, bool) or not isinstance(value, str | numbers.Real):
                raise ValueError
            number = kind(value)
            if not math.isfinite(number) or not (isinstance(value, str) or number == value):
                raise ValueError
        except (ValueError, OverflowError):
            wanted = "a whole number" if kind is int else "a number"
            raise InputError(f"{name} must be {wanted}, not {quoted(value)}.") from None
        if not self.low <= number <= self.high:
            raise InputError(f"{name} must be from {self.low:,} to {self.high:,}, not {quoted(number)}.")
        return number

    def _span(self, name: str, value: object) -> Span:
        ends = list(value) if isinstance(value, list | tuple) else re.split(r"(?<=\d)\s*[-–]", str(value))
        if len(ends) not in (1, 2) or not all(str(end).strip().isdecimal() for end in ends):
            raise InputError(f"{name} must be a whole number or a range such as 10-20, not {quoted(value)}.")
        low, high = (self._number(name, end, int) for end in (ends[0], ends[-1]))
        if low > high:
            raise InputError(f"{name} {low}-{high} runs backwards. Write {high}-{low}.")
        return Span(low, high)


def option(
    default: Any,
    help: str = "",
    low: float = -math.inf,
    high: float = math.inf,
    choices: tuple[str, ...] = (),
) -> Any:
    """Declare a task option: a bool, an int, a float, a Span, or one of some `choices`."""
    return Option(default, help, low, high, choices).field()


def parse_assignments(pairs: Iterable[str]) -> dict[str, str]:
    """Options written as NAME=VALUE."""
    options = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"write an option as NAME=VALUE, such as depth=21, not {quoted(pair)}.")
        options[name.strip().lower().replace("-", "_")] = value
    return options
