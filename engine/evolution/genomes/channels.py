"""What guards can test. A channel is an input with few values, and on each step it holds one of its tokens."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from memgp.tasks import Task
from memgp.tasks.episode import Floats
from memgp.tasks.lexicon import Alphabet

from ...rules.syntax import ASK, Guard, Name, Number, Word
from ...rules.vocabulary import number_word, spellings
from ...runtime.lanes.blocks import MOST_TOKENS, NO_TOKEN

MOST_CHANNELS = 32
# Of an input with more values than this, only the common ones are tokens.
_FEW_VALUES, _COMMON_SHARE = 16, 0.05


@dataclass(frozen=True)
class Channel:
    """The tokens are these numbers, then all other numbers if there may be any, then the names, and then `ask`."""

    column: int
    # As a guard names it. That is empty for a task's symbol.
    input: str
    alphabet: Alphabet
    numbers: tuple[float, ...]
    has_other_numbers: bool
    names: tuple[tuple[int, str], ...]
    ask: int | None

    @cached_property
    def symbols(self) -> list[Number | Name | Word]:
        others = [number_word(self.alphabet)] * self.has_other_numbers
        asking = [ASK] * (self.ask is not None)
        return [*map(Number, self.numbers), *others, *(Name(text) for _, text in self.names), *asking]

    @property
    def all_tokens(self) -> int:
        return (1 << len(self.symbols)) - 1

    @property
    def number_tokens(self) -> int:
        return (1 << len(self.numbers) + self.has_other_numbers) - 1

    @property
    def other_token(self) -> int:
        """A guard cannot name the other numbers alone, so it has this token only with all the numbers."""
        return self.has_other_numbers << len(self.numbers)

    @property
    def ask_token(self) -> int:
        return 0 if self.ask is None else 1 << len(self.symbols) - 1

    def tokens(self, inputs: Floats) -> NDArray[np.int8]:
        column = inputs[:, self.column]
        tokens = np.full(len(column), len(self.numbers) if self.has_other_numbers else NO_TOKEN, np.int8)
        for token, number in enumerate(self.numbers):
            tokens[column == number] = token
        if len(self.names) < len(self.alphabet.names):
            tokens[np.isin(column, list(self.alphabet.name_of))] = NO_TOKEN
        for token, (code, _) in enumerate(self.names, self.number_tokens.bit_length()):
            tokens[column == code] = token
        if self.ask is not None:
            tokens[inputs[:, self.ask] != 0] = len(self.symbols) - 1
        return tokens

    def guard(self, tokens: int) -> Guard:
        symbols = [symbol for token, symbol in enumerate(self.symbols) if tokens >> token & 1]
        count = self.number_tokens.bit_length()
        if count and tokens & self.number_tokens == self.number_tokens:
            symbols[:count] = [number_word(self.alphabet)]
        return Guard(tuple(symbols), self.input)

    def tokens_of(self, guard: Guard) -> int:
        """0 if this channel cannot express the guard."""
        tokens = 0
        for symbol in guard.symbols:
            if isinstance(symbol, Word) and symbol != ASK:
                tokens |= self.number_tokens
            elif symbol in self.symbols:
                tokens |= 1 << self.symbols.index(symbol)
            else:
                return 0
        return tokens if guard.input == self.input else 0


def channels_of(task: Task, rows: Floats) -> list[Channel]:
    """`rows` are examples of the inputs."""
    return [channel for channel in _each_input(task, rows) if len(channel.symbols) > 1][:MOST_CHANNELS]


def _each_input(task: Task, rows: Floats) -> Iterator[Channel]:
    lexicon = task.lexicon
    for column, (spelling, alphabet) in enumerate(zip(spellings(tuple(task.inputs)), lexicon.alphabets, strict=True)):
        is_symbol = column == 0 and (len(task.inputs) == 1 or lexicon.ask is not None)
        ask = lexicon.ask if is_symbol else None
        if column == lexicon.ask:
            continue
        values = rows[:, column] if ask is None else rows[rows[:, ask] == 0, column]
        is_named = np.isin(values, list(alphabet.name_of))
        numbers, has_others = _numbers(alphabet, values[~is_named])
        names = _commonest_names(alphabet, values[is_named], MOST_TOKENS - len(numbers) - 2)
        yield Channel(column, "" if is_symbol else spelling, alphabet, numbers, has_others, names, ask)


def _numbers(alphabet: Alphabet, values: Floats) -> tuple[tuple[float, ...], bool]:
    """Those that are tokens, and whether there may be others."""
    if alphabet.numbers is not None and not alphabet.numbers[_FEW_VALUES:]:
        return tuple(map(float, alphabet.numbers)), False
    met, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if len(met) > _FEW_VALUES:
        met = met[counts >= _COMMON_SHARE * len(values)][:_FEW_VALUES]
    return tuple((met + 0.0).tolist()), True


def _commonest_names(alphabet: Alphabet, codes: Floats, most: int) -> tuple[tuple[int, str], ...]:
    if len(alphabet.names) <= most:
        return alphabet.names
    met, counts = np.unique(codes, return_counts=True)
    commonest = np.sort(met[np.argsort(-counts, kind="stable")[:most]])
    return tuple((int(code), alphabet.name_of[code]) for code in commonest.tolist())
