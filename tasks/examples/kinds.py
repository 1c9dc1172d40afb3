"""What each column holds: numbers, names or both. Only the training steps have a say."""

from collections.abc import Collection, Iterator

import numpy as np

from ..episode import Ints
from ..errors import InputError, quoted
from ..reading.cells import is_missing, is_number
from ..reading.records import Cells
from .columns import BLANK, Column, Columns, is_blank, number_as_name, number_in
from .steps import TextSteps

MAX_NAMES = 1000
# Up to so many different whole numbers are symbols as well as numbers, or answers that are right or wrong.
_FEW_NUMBERS, _FEW_ANSWERS = 32, 20
_LARGEST_SYMBOL, _LARGEST_NUMBER = 1_000_000, 1e100
# Among numbers, blanks that are rarer than this are missing values, and no symbol.
_RARE = 0.05
# These come last among classes, so that a condition that holds gives them.
_AFFIRMING = ("accept", "accepted", "correct", "go", "match", "same", "target", "true", "valid", "yes")


class Kinds:
    """`named` are the columns that the user called names, and `answers` is "classes", "real" or None."""

    def __init__(self, steps: TextSteps, decimal: str, named: Collection[str], answers: str | None) -> None:
        self._steps, self._decimal, self._named, self._answers = steps, decimal, named, answers

    def columns(self, training: Ints) -> Columns:
        steps, layout = self._steps, self._steps.layout
        inputs = [self._input(title, cells, training) for title, cells in zip(layout.inputs, steps.inputs, strict=True)]
        answer, spread = self._answer(layout.answer, steps.answers, training)
        return Columns(tuple(inputs), answer, layout.group, layout.strings, layout.spaced, spread)

    def _input(self, title: str, cells: Cells, training: Ints) -> Column:
        counts = cells.take(training).counts()
        numbers, words = self._numbers_and_words(title, cells, counts)
        few = _few_whole(numbers.values(), _FEW_NUMBERS)
        if title in self._named and (few is None or not words):
            return Column(title, self._names(title, _with_numbers_as_names(counts, numbers)), ())
        if not words:
            return Column(title, (), few)
        is_meant = title in self._named or (self._steps.layout.strings and few is not None)
        if not is_meant:
            self._refuse_stray_words(title, cells, counts, words, few is not None)
        return Column(title, self._names(title, words), few)

    def _answer(self, title: str, cells: Cells, training: Ints) -> tuple[Column, float]:
        counts = {text: count for text, count in cells.take(training).counts().items() if not is_blank(text)}
        numbers, words = self._numbers_and_words(title, cells, counts)
        if numbers and all(map(is_missing, words)) and title not in self._named:
            counts, words = {text: counts[text] for text in numbers}, {}
        values = set(numbers.values())
        if self._answers == "real" or (words and title not in self._named and self._answers is None):
            may_be_names = self._answers is None and _few_whole(values, _FEW_ANSWERS) is not None
            self._refuse_stray_words(title, cells, counts, words, may_be_names)
        whole = _few_whole(values, MAX_NAMES if self._answers else _FEW_ANSWERS)
        is_two_signs = len(values) == 2 and min(values) < 0 and self._answers is None
        if words or title in self._named or is_two_signs or (self._answers == "classes" and whole is None):
            names = self._names(title, _with_numbers_as_names(counts, numbers))
            _refuse_one_answer(title, names)
            return Column(title, tuple(sorted(names, key=lambda name: name.casefold() in _AFFIRMING)), ()), 0.0
        _refuse_one_answer(title, [f"{value:g}" for value in list(values)[:2]])
        if whole is not None and self._answers != "real":
            return Column(title, (), whole), 0.0
        variance = np.cov(list(numbers.values()), fweights=[counts[text] for text in numbers], bias=True)
        return Column(title), max(float(np.sqrt(variance)), np.finfo(float).tiny)

    def _numbers_and_words(
        self, title: str, cells: Cells, counts: dict[str, int]
    ) -> tuple[dict[str, float], dict[str, int]]:
        """The value of each text that is a number, and the count of each other text."""
        numbers, words = {}, {}
        for text, count in counts.items():
            number = number_in(text, self._decimal)
            if number is None:
                words[text] = count
            elif abs(number) > _LARGEST_NUMBER:
                raise InputError(f"{self._place(title, cells, text)}, past the limit of 1e100. Scale the column down.")
            else:
                numbers[text] = number
        return numbers, words

    def _refuse_stray_words(
        self, title: str, cells: Cells, counts: dict[str, int], words: dict[str, int], may_be_names: bool
    ) -> None:
        """Among numbers, a word may be a symbol such as `+`. But a rare one is more likely a slip."""
        total = sum(counts.values())
        if may_be_names and sum(words.values()) >= total / 2:
            return
        for text, count in words.items():
            is_rare = count == 1 or (is_missing(text) and count < _RARE * total)
            if is_rare or not may_be_names or is_number(text):
                raise InputError(
                    f"{self._place(title, cells, text)}, where other rows have numbers. Mend or delete that row. "
                    f"If the column holds names, add --names {title}."
                )

    def _names(self, title: str, counts: dict[str, int]) -> tuple[str, ...]:
        names = tuple(sorted(set(_commonest_spellings(counts))))
        if len(names) > MAX_NAMES:
            raise InputError(
                f"{title} has {len(names):,} different names, and the limit is {MAX_NAMES:,}. "
                "Merge the rare ones, or leave the column out with --inputs."
            )
        return names

    def _place(self, title: str, cells: Cells, text: str) -> str:
        return place_of(self._steps, title, cells, text)


def place_of(steps: TextSteps, title: str, cells: Cells, text: str) -> str:
    """Such as `row 7: weight is 'heavy'`."""
    row = steps.rows[cells.first_place(text)]
    return f"row {row}: {title} is {quoted(text)}" if text else f"row {row}: {title} has no value"


def _few_whole(values: Collection[float], most: int) -> tuple[int, ...] | None:
    distinct = set(values)
    if len(distinct) > most or not all(value.is_integer() and abs(value) <= _LARGEST_SYMBOL for value in distinct):
        return None
    return tuple(sorted(map(int, distinct)))


def _with_numbers_as_names(counts: dict[str, int], numbers: dict[str, float]) -> dict[str, int]:
    return {number_as_name(numbers[text]) if text in numbers else text: count for text, count in counts.items()}


def _commonest_spellings(counts: dict[str, int]) -> Iterator[str]:
    """`Left` and `left` are one name, but `A` and `a` are two."""
    spellings: dict[str, str] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        name = BLANK if is_blank(text) else text
        yield spellings.setdefault(name.casefold(), name) if len(name) > 1 else name


def _refuse_one_answer(title: str, answers: Collection[str]) -> None:
    if len(answers) < 2:
        found = f"is always {next(iter(answers))}" if answers else "has no value"
        raise InputError(
            f"{title} {found} in the training part, so there is nothing to learn. "
            "Give more examples, or name another column with --column."
        )
