"""Examples that a program gives: lists of sequences and of answers, or a DataFrame."""

from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from ..errors import InputError, quoted
from ..reading.records import Cells, Records
from .steps import Layout, TextSteps, spread_over_strings, starts_of, symbols_of


def is_frame(data: object) -> bool:
    return hasattr(data, "columns") and hasattr(data, "iloc")


def records_of_frame(frame: Any) -> Records:
    """Its rows are counted from 0, as `iloc` counts them."""
    if frame.empty:
        raise InputError("the DataFrame is empty. Give a row for each step, or for each sequence.")
    values = [column.astype(object).where(column.notna(), None).tolist() for _, column in frame.items()]
    spaced = any(is_list(value) for column in values for value in column[:100])
    columns = [Cells.of(" ".join(map(text_of, v)) if is_list(v) else text_of(v) for v in column) for column in values]
    return Records([str(title) for title in frame.columns], columns, np.arange(len(frame)), spaced=spaced)


def text_of(value: object) -> str:
    """A value as a file would hold it. True and False are 1 and 0."""
    if isinstance(value, str):
        return value
    if isinstance(value, Real | np.bool_):
        return repr(float(value)).removesuffix(".0")
    if is_list(value):
        raise InputError(f"a symbol or an answer is one number or one text, not {quoted(value)}.")
    return "" if value is None else str(value)


def steps_of_lists(sequences: Any, answers: Any, titles: Sequence[str] | None = None) -> TextSteps:
    """With an answer for each sequence, a sequence of single symbols is a string. Sequences are counted from 0."""
    sequences, answers = _as_list(sequences, "sequences"), _as_list(answers, "answers")
    if not sequences or len(sequences) != len(answers):
        raise InputError(
            f"there are {len(sequences):,} sequences and {len(answers):,} answers. "
            "Give each sequence one answer, or a list with an answer or None for each step."
        )
    steps = _steps_of_each(sequences)
    lengths, flat = np.array([len(sequence) for sequence in steps]), [step for sequence in steps for step in sequence]
    inputs = _input_cells(flat)
    labels = [f"sequence {index}" for index in range(len(steps))]
    if len(inputs) == 1 and not any(map(is_list, answers)):
        starts, of_symbols, of_labels = spread_over_strings(lengths)
        layout = Layout(_titles(titles, 1), "answer", strings=True, spaced=True)
        wanted = Cells.of(map(text_of, answers)).take(of_labels)
        rows = np.repeat(np.arange(len(steps)), lengths + 1)
        return TextSteps(layout, [inputs[0].take(of_symbols)], wanted, starts, rows, labels)
    of_steps = [_answers_of(index, answer, int(lengths[index])) for index, answer in enumerate(answers)]
    wanted = Cells.of(text_of(answer) for sequence in of_steps for answer in sequence)
    layout = Layout(_titles(titles, len(inputs)), "answer")
    return TextSteps(layout, inputs, wanted, starts_of(lengths), np.arange(len(flat)), labels)


def _steps_of_each(sequences: list[Any]) -> list[Sequence[Any]]:
    spaced = any(isinstance(sequence, str) and " " in sequence for sequence in sequences)
    return [symbols_of(one, spaced) if isinstance(one, str) else _as_list(one, "a sequence") for one in sequences]


def _input_cells(steps: list[Any]) -> list[Cells]:
    rows = [step if is_list(step) else (step,) for step in steps]
    widths = sorted({len(row) for row in rows})
    if len(widths) != 1 or not widths[0]:
        raise InputError(f"every step needs the same number of inputs, and these have {quoted(widths)}.")
    return [Cells.of(text_of(row[place]) for row in rows) for place in range(widths[0])]


def _answers_of(index: int, answer: Any, length: int) -> list[Any]:
    """One answer is asked for on the last step."""
    answers = list(answer) if is_list(answer) else [*[None] * (length - 1), answer]
    if len(answers) != length or not length:
        raise InputError(
            f"sequence {index} has {length:,} steps and {len(answers):,} answers. "
            "Give it at least one step, and an answer or None for each."
        )
    return answers


def _titles(given: Sequence[str] | None, count: int) -> tuple[str, ...]:
    if given is None:
        return ("symbol",) if count == 1 else tuple(f"x{number}" for number in range(1, count + 1))
    titles = (given,) if isinstance(given, str) else tuple(map(str, given))
    if len(titles) != count:
        raise InputError(f"a step has {count} inputs, and training or `inputs` names {quoted(titles)}.")
    return titles


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _as_list(values: Any, called: str) -> list[Any]:
    if not is_list(values):
        raise InputError(f"{called} must be a list, not {quoted(values)}.")
    return values.to_numpy().tolist() if hasattr(values, "to_numpy") else list(values)
