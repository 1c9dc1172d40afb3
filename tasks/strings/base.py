"""What the string tasks share: read a string, one symbol a step, and then answer."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import ClassVar

import numpy as np

from ..episode import Episode, Floats, Step
from ..errors import InputError
from ..lexicon import Alphabet, Lexicon, signs_problem
from ..options import Span, option
from ..task import Purpose, Task, lexicon_of
from ..teacher import Action
from .piles import PileMachine
from .typed import read_symbols

String = Sequence[int]

MAX_LENGTH = 100_000
MAX_TRAIN_LENGTH = 40
# `every_episode` lists the strings of a length only if they have at most this many symbols in all.
MAX_LISTED_SYMBOLS = 2_000_000

REGULAR = "regular"
CONTEXT_FREE = "context-free"
CONTEXT_SENSITIVE = "context-sensitive"


class StringTask(Task):
    """The string comes as steps of (symbol, 0). Then comes a step of (0, 1) for each answer.

    A subclass sets `symbols` and `classes`, and writes `answers_to`. Unless any row of its symbols is
    a valid string, it also writes `draw`, `strings` and `check`.
    """

    inputs = ("symbol", "ask")
    size_option = "length"
    sequence_hint = "symbols: 0 1 1 0 or 0110"

    # How many symbols there are, counting from 0, or the symbols themselves.
    symbols: ClassVar[int | Sequence[int]] = 2
    # How many answers are possible, counting from 0. None where the answer is an exact number.
    classes: ClassVar[int | None] = 2
    # The task's place in the Chomsky hierarchy.
    level: ClassVar[str] = ""
    # The symbols that are names and not numbers, and how they are shown and typed.
    signs: ClassVar[Mapping[int, str]] = {}
    # Characters that may be typed between symbols, and mean nothing.
    _separators: ClassVar[str] = ""
    # The answer that says "no more", where the number of answers varies.
    end_mark: ClassVar[int | None] = None
    # Whether the symbol of a step that asks is a cue.
    _has_cues: ClassVar[bool] = False
    least_length: ClassVar[int] = 1

    length: Span = option(Span(41, 500), "Symbols in a test string", 1, MAX_LENGTH)
    train_length: Span = option(Span(1, MAX_TRAIN_LENGTH), "Symbols in a training string", 1, MAX_TRAIN_LENGTH)

    def answers_to(self, string: String) -> Sequence[int]:
        """The right answers to a valid string, in order."""
        raise InputError(f"task {self.name} must have a method answers_to(self, string).")

    def draw(self, length: int, rng: np.random.Generator) -> String:
        """A random valid string. The length is at least `least_length`."""
        return random_string(self.alphabet, length, rng)

    def strings(self, length: int) -> Iterator[String]:
        """Every string that can be drawn for this length, once each."""
        return product(self.alphabet, repeat=length)

    def check(self, string: String) -> None:
        """Raise an InputError if this row of the task's symbols is not a valid string."""

    @property
    def alphabet(self) -> Sequence[int]:
        return range(self.symbols) if isinstance(self.symbols, int) else self.symbols

    @property
    def name_problems(self) -> dict[str, str]:
        problems = super().name_problems
        if not isinstance(self.symbol_names, Mapping) or self.symbol_names:
            problems["symbol_names"] = "A string task names its symbols with signs, such as signs = {0: 'a', 1: 'b'}."
        if problem := signs_problem(self.signs):
            problems["signs"] = problem
        return problems

    @cached_property
    def _declared_lexicon(self) -> Lexicon:
        problems = self.name_problems
        signs = {} if "signs" in problems else self.signs
        names = {int(code): name for code, name in sorted(signs.items()) if code in self.alphabet}
        numbers = tuple(code for code in self.alphabet if code not in names) if names else self.alphabet
        symbols = Alphabet(numbers if isinstance(numbers, range) else tuple(numbers), tuple(names.items()))
        answers = () if "answer_names" in problems else tuple(self.answer_names)
        return Lexicon((symbols, Alphabet((0, 1))), answers, ask=1, has_cues=self._has_cues)

    @property
    def pile_machine(self) -> PileMachine | None:
        """A machine with one stack or queue whose paths include every episode, for `verify`."""
        return None

    @property
    def usual_memory(self) -> str:
        return "auto"

    @property
    def training_limit(self) -> int:
        """The longest string that may reach a search."""
        return self.train_length.high

    def episode(self, rng: np.random.Generator) -> Episode:
        size = self.length.draw(rng)
        return self.episode_of(self.draw(max(size, self.least_length), rng), size)

    def episodes(self, count: int, seed: int = 0, purpose: Purpose = "test") -> Iterator[Episode]:
        """Only a test draws from `length`. Every other purpose draws from `train_length`."""
        source = self if purpose == "test" else self.replace(length=self.train_length)
        return Task.episodes(source, count, seed, purpose)

    def steps(self, rng: np.random.Generator) -> Iterator[Step]:
        episode = self.episode(rng)
        for (symbol, ask), answer in zip(episode.inputs.tolist(), episode.answers.tolist(), strict=True):
            yield Step((symbol, ask), item=symbol, answer=answer)

    def every_episode(self, size: int, most_symbols: int = MAX_LISTED_SYMBOLS) -> Iterator[Episode] | None:
        """The episode of every string of this size, or None if there are too many."""
        strings = []
        symbols = 0
        for string in self.strings(size):
            strings.append(string)
            symbols += len(string)
            if symbols > most_symbols:
                return None
        return (self.episode_of(string, size) for string in strings)

    def episode_of(self, string: String, size: int) -> Episode:
        answers = self.answers_to(string)
        steps = self._step_count(string, answers)
        first_ask = steps - len(answers)
        inputs = np.zeros((steps, 2))
        inputs[: len(string), 0] = string
        inputs[first_ask:, 1] = 1
        wanted = np.full(steps, math.nan)
        wanted[first_ask:] = answers
        return Episode(inputs, inputs[:, 0].copy(), np.full(steps, int(Action.NO_OP)), wanted, size)

    def from_words(self, words: Sequence[str]) -> Episode | None:
        string = read_symbols(words, {self.show_symbol(symbol): symbol for symbol in self.alphabet}, self._separators)
        return None if string is None else self._typed_episode(string)

    def from_rows(self, rows: Floats) -> Episode:
        """The rows that ask with (0, 1) may be left out, as they follow from the string."""
        for step, (symbol, ask) in enumerate(rows.tolist(), 1):
            if ask not in (0, 1):
                raise InputError(f"step {step}: ask is 0 or 1, not {ask:g}.")
            if ask == 0:
                self._check_symbol(step, symbol)
        episode = self._typed_episode(self._string_in(rows))
        if len(rows) > len(episode):
            raise InputError(f"step {len(episode) + 1}: this string has no more answers. End the rows before it.")
        for index in np.flatnonzero((rows != episode.inputs[: len(rows)]).any(axis=1)):
            symbol, ask = episode.inputs[index]
            raise InputError(
                f"step {index + 1}: the string comes first, and then the steps that ask. "
                f"Write {symbol:.0f}, {ask:.0f} here."
            )
        return episode

    def show_symbol(self, symbol: float) -> str:
        signs = self.signs if isinstance(self.signs, Mapping) else {}
        return signs.get(int(symbol), str(int(symbol)))

    def show_item(self, item: float) -> str:
        return lexicon_of(self).answer_name(item) or ("end" if item == self.end_mark else f"{item:g}")

    def meaning_of(self, inputs: Sequence[float]) -> str:
        symbol, ask = inputs[:2]
        sign = self.show_symbol(symbol)
        return "" if ask or sign in (f"{symbol:.0f}", lexicon_of(self).input_name(inputs, 0)) else sign

    def _step_count(self, string: String, answers: Sequence[int]) -> int:
        return len(string) + len(answers)

    def _size_of(self, string: String) -> int:
        return len(string)

    def _string_in(self, rows: Floats) -> String:
        return [int(symbol) for symbol, ask in rows.tolist() if ask == 0]

    def _check_symbol(self, step: int, symbol: float) -> None:
        if not symbol.is_integer() or int(symbol) not in self.alphabet:
            raise InputError(f"step {step}: {symbol:.10g} is not a symbol of {self.name}. Use {self._symbol_range()}.")

    def _symbol_range(self) -> str:
        if isinstance(self.symbols, int):
            return f"a whole number from 0 to {len(self.alphabet) - 1}"
        return "one of " + ", ".join(map(str, self.symbols))

    def _typed_episode(self, string: String) -> Episode:
        if not string:
            raise InputError(f"the string is empty. Give {self.sequence_hint}.")
        size, longest = self._size_of(string), self.rules()["length"].high
        if size > longest:
            raise InputError(f"the string has length {size:,}; the limit is {longest:,}.")
        self.check(string)
        return self.episode_of(string, size)


def random_string(alphabet: Sequence[int], length: int, rng: np.random.Generator) -> list[int]:
    string: list[int] = np.asarray(alphabet)[rng.integers(0, len(alphabet), length)].tolist()
    return string
