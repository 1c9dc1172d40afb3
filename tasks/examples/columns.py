"""What a champion keeps of its examples: the columns and their names, and none of the data."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from ..errors import InputError, quoted
from ..lexicon import ASK, Alphabet, Lexicon
from ..reading.cells import is_missing, to_number

# The name of an empty cell among names.
BLANK = "blank"
# Whole answers from 0 to one less than this are classes, so an output counts modulo their number.
_MOST_NUMBERED_CLASSES = 10
_NOT_AVAILABLE = re.compile(r"|n/?a|nan|null|#n/a|<na>", re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
_MOST_UNSEEN = 10_000

Word = str | int | float


def number_in(text: str, decimal: str) -> float | None:
    if decimal == "." and len(text) < 100 and _PLAIN_NUMBER.fullmatch(text):
        return float(text)
    return to_number(text, decimal)


def number_as_name(number: float) -> str:
    """`1` and `1.0` are one name."""
    return f"{number:.15g}"


def is_blank(text: str) -> bool:
    """Whether the cell is empty, or says so as R and pandas do. `none` and `-` may be names."""
    return bool(_NOT_AVAILABLE.fullmatch(text))


@dataclass(frozen=True)
class Column:
    """`numbers` are the whole numbers that it held in training, if they were few, and None where it holds any number.

    `unseen` are the names that only other examples had. No rule mentions one, and each equals only itself.
    """

    title: str
    names: tuple[str, ...] = ()
    numbers: tuple[int, ...] | None = None
    unseen: tuple[str, ...] = ()

    @property
    def first_code(self) -> int:
        """The codes of the names come after the numbers."""
        return max([-1, *(self.numbers or ())]) + 1

    @property
    def first_unseen_code(self) -> int:
        return self.first_code + len(self.names)

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet(self.numbers, tuple(enumerate((*self.names, *self.unseen), self.first_code)))

    @cached_property
    def _in_any_case(self) -> dict[str, str]:
        """Only for words. One letter in its two cases may be two symbols."""
        return {name.casefold(): name for name in self.names if len(name) > 1}

    def symbol_in(self, text: str, decimal: str = ".") -> str | float | None:
        """The name or the number in a cell. None if it has no number, and this column takes only numbers."""
        number = number_in(text, decimal)
        if not self.names or (number is not None and number in (self.numbers or ())):
            return number
        if number is not None:
            return number_as_name(number)
        name = BLANK if is_blank(text) else text
        return self._in_any_case.get(name.casefold(), name)

    def value_of(self, text: str, decimal: str = ".") -> float | None:
        """What an episode holds for a cell: its number, or the code of its name."""
        symbol = self.symbol_in(text, decimal)
        return self.alphabet.code_of.get(symbol) if isinstance(symbol, str) else symbol

    def asks_nothing(self, text: str) -> bool:
        """Among numbers, a dash or a question mark is a blank too."""
        return is_blank(text) if self.names else is_missing(text)

    def having_met(self, texts: Iterable[str], decimal: str = ".") -> "Column":
        """With a code for each new name among these cells."""
        if not self.names:
            return self
        symbols = dict.fromkeys(self.symbol_in(text, decimal) for text in texts)
        new = [symbol for symbol in symbols if isinstance(symbol, str) and symbol not in self.alphabet.code_of]
        if len(self.unseen) + len(new) > _MOST_UNSEEN:
            raise InputError(
                f"{self.title} has over {_MOST_UNSEEN:,} names that training never met. Is it the right column?"
            )
        return replace(self, unseen=(*self.unseen, *new))

    def word_for(self, value: float) -> Word:
        """What a value stands for: a name, or the number itself."""
        if value in self.alphabet.name_of:
            return self.alphabet.name_of[value]
        return int(value) if self.numbers is not None and float(value).is_integer() else float(value)

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Column":
        (title,), names, unseen = (_tuple_of(str, texts) for texts in ([data["title"]], data["names"], data["unseen"]))
        return cls(title, names, None if data["numbers"] is None else _tuple_of(int, data["numbers"]), unseen)


@dataclass(frozen=True)
class Columns:
    """With `strings`, a row is a sequence: the one input holds its symbols, parted by spaces if `spaced`.

    `spread` is the standard deviation of real answers in training, and 0 where an answer is right or wrong.
    """

    inputs: tuple[Column, ...]
    answer: Column
    group: tuple[str, ...] = ()
    strings: bool = False
    spaced: bool = False
    spread: float = 0.0

    @property
    def has_words(self) -> bool:
        """Whether a string without spaces is one symbol. Where each symbol is one character, it is several."""
        symbols = self.inputs[0]
        is_long = any(len(name) > 1 for name in symbols.names) or symbols.first_code > 10 or symbols.numbers is None
        return self.spaced and is_long

    @property
    def is_real(self) -> bool:
        return self.spread > 0

    @property
    def classes(self) -> int | None:
        answer = self.answer
        if answer.names:
            return len(answer.names)
        if answer.numbers and min(answer.numbers) >= 0 and max(answer.numbers) < _MOST_NUMBERED_CLASSES:
            return max(answer.numbers) + 1
        return None

    @property
    def input_names(self) -> tuple[str, ...]:
        return ("symbol", ASK) if self.strings else tuple(column.title for column in self.inputs)

    @property
    def as_in_training(self) -> "Columns":
        inputs = tuple(replace(column, unseen=()) for column in self.inputs)
        return replace(self, inputs=inputs, answer=replace(self.answer, unseen=()))

    @cached_property
    def lexicon(self) -> Lexicon:
        alphabets = tuple(column.alphabet for column in self.inputs)
        if self.strings:
            return Lexicon((*alphabets, Alphabet((0, 1))), self.answer.names, ask=1)
        return Lexicon(alphabets, self.answer.names)

    def to_data(self) -> dict[str, Any]:
        data: dict[str, Any] = json.loads(json.dumps(asdict(self)))  # with lists, as a file gives it back
        return data

    @classmethod
    def from_data(cls, data: Any) -> "Columns":
        try:
            columns = cls(
                inputs=tuple(map(Column.from_data, data["inputs"])),
                answer=Column.from_data(data["answer"]),
                group=_tuple_of(str, data["group"]),
                strings=bool(data["strings"]),
                spaced=bool(data["spaced"]),
                spread=float(data["spread"]),
            )
        except (LookupError, TypeError, ValueError, OverflowError):
            columns = None
        if columns is None or not columns.inputs or (columns.strings and len(columns.inputs) > 1):
            raise InputError(f"the columns are damaged: {quoted(data)}. Take them from a champion that memgp saved.")
        return columns


def _tuple_of(kind: type, values: Sequence[Any]) -> tuple[Any, ...]:
    if isinstance(values, str) or not all(type(value) is kind for value in values):
        raise TypeError
    return tuple(values)
