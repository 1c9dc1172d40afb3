"""The answers that a task's steps give, as an array with a row for each step."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import InputError, quoted


def answer_table(task: str, given: Sequence[Any], count: int) -> NDArray[np.float64]:
    """`count` columns. A step that asks for nothing has NaN in each."""
    if count > 1:
        return np.array([_several(task, step, answer, count) for step, answer in enumerate(given, 1)])
    try:
        return np.array(given, float).reshape(len(given), 1)
    except (ValueError, TypeError, OverflowError):
        wrong = next((answer for answer in given if not isinstance(answer, float | int | None)), given[0])
        raise InputError(
            f"an answer of {task} must be one number, not {quoted(wrong)}. "
            "For several numbers on a step, set answers_per_step. Give a class as its number."
        ) from None


def _several(task: str, step: int, answer: Any, count: int) -> NDArray[np.float64]:
    try:
        values = np.array(answer, float)
        if values.shape == (count,):
            return values
        if values.shape == () and np.isnan(values):
            return np.full(count, math.nan)
    except (ValueError, TypeError, OverflowError):
        pass
    raise InputError(
        f"step {step} of {task} has the answer {quoted(answer)}, but answers_per_step is {count}. "
        f"Give a tuple of {count} numbers, or no answer."
    )
