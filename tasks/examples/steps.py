"""Records as sequences of steps whose cells are still text, in either shape of file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..episode import Ints
from ..errors import InputError, quoted
from ..reading.records import MAX_ROWS, Cells, Records
from .columns import is_blank

MAX_STEPS_IN_ALL = 4 * MAX_ROWS
_ROUNDED_BY_SHEET = re.compile(r"\d([.,]\d+)?E\+\d\d+")


class Layout(NamedTuple):
    """The titles of the columns that matter. With `strings`, the one input holds a whole sequence in each row."""

    inputs: tuple[str, ...]
    answer: str
    group: tuple[str, ...] = ()
    strings: bool = False
    spaced: bool = False


class TextSteps(NamedTuple):
    """Sequence i has the steps from `starts[i]` to `starts[i + 1]`. `rows` has each step's row in the file.

    A string ends in a step with no symbol, which asks for its label. `labels` name the sequences of a group.
    """

    layout: Layout
    inputs: list[Cells]
    answers: Cells
    starts: Ints
    rows: Ints
    labels: Sequence[str] = ()
    delimiter: str = ""


def steps_of(records: Records, layout: Layout) -> TextSteps:
    """A file that lacks the answer's column asks for no answers."""
    has_answers = bool(records.matches(layout.answer))
    answers = records.column(layout.answer) if has_answers else Cells(np.zeros(len(records.rows), np.int64), [""])
    inputs = [records.column(title) for title in layout.inputs]
    if layout.strings:
        return _steps_of_strings(records, layout, inputs[0], answers)
    order, starts, labels = _grouped(records, layout.group)
    inputs = [cells.take(order) for cells in inputs]
    return TextSteps(layout, inputs, answers.take(order), starts, records.rows[order], labels, records.delimiter)


def starts_of(lengths: Sequence[int] | Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spread_over_strings(lengths: Ints) -> tuple[Ints, Ints, Ints]:
    """For strings of these lengths: their starts, and each step's place among the symbols and among the labels."""
    starts = starts_of(lengths + 1)
    asks = np.zeros(starts[-1], bool)
    asks[starts[1:] - 1] = True
    return starts, np.where(asks, -1, np.cumsum(~asks) - 1), np.where(asks, np.cumsum(asks) - 1, -1)


def symbols_of(string: str, spaced: bool) -> Sequence[str]:
    return string.split() if spaced or " " in string else string


def _steps_of_strings(records: Records, layout: Layout, strings: Cells, labels: Cells) -> TextSteps:
    for text in filter(_ROUNDED_BY_SHEET.fullmatch, strings.texts):
        raise InputError(
            f"row {records.rows[strings.first_place(text)]}: {layout.inputs[0]} is {text}, so a spreadsheet took the "
            "string for a number. Save that column as text."
        )
    lengths = np.array([len(symbols_of(text, layout.spaced)) for text in strings.texts])[strings.codes]
    if lengths.sum() > MAX_STEPS_IN_ALL:
        raise InputError(f"the strings have more than {MAX_STEPS_IN_ALL:,} symbols in all. Keep some of them.")
    symbols = Cells.of(symbol for text in strings.as_list() for symbol in symbols_of(text, layout.spaced))
    starts, of_symbols, of_labels = spread_over_strings(lengths)
    rows = np.repeat(records.rows, lengths + 1)
    return TextSteps(layout, [symbols.take(of_symbols)], labels.take(of_labels), starts, rows)


def _grouped(records: Records, titles: tuple[str, ...]) -> tuple[Ints, Ints, list[str]]:
    """The records by sequence, in the order of the file. A sequence's rows need not stand together."""
    count = len(records.rows)
    if not titles:
        return np.arange(count), np.array([0, count]), []
    columns, keys = [records.column(title) for title in titles], np.zeros(count, np.int64)
    for title, cells in zip(titles, columns, strict=True):
        _refuse_unclear_groups(records, title, cells)
        _, firsts, keys = np.unique(keys * len(cells.texts) + cells.codes, return_index=True, return_inverse=True)
    sequences = np.argsort(np.argsort(firsts))[keys]
    labels = [
        ", ".join(f"{title} {cells.texts[cells.codes[first]]}" for title, cells in zip(titles, columns, strict=True))
        for first in np.sort(firsts).tolist()
    ]
    return np.argsort(sequences, kind="stable"), starts_of(np.bincount(sequences)), labels


def _refuse_unclear_groups(records: Records, title: str, cells: Cells) -> None:
    spellings: dict[str, str] = {}
    for text in cells.counts():
        if is_blank(text):
            row = records.rows[cells.first_place(text)]
            raise InputError(f"row {row}: {title} has no value. Fill it in on every row, or delete that row.")
        other = spellings.setdefault(text.casefold(), text)
        if other != text and len(text) > 1:
            raise InputError(
                f"row {records.rows[cells.first_place(text)]}: {title} is {quoted(text)}, and elsewhere "
                f"{quoted(other)}. Spell them alike if they are one sequence, and else rename one."
            )
