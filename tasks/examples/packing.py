"""A split as plain data. Examples that were given in Python have no file, so their checkpoint holds them."""

from typing import Any

import numpy as np

from ..errors import InputError
from .sequences import Sequences
from .split import Split


def packed(split: Split) -> dict[str, Any]:
    assert split.training is not None
    return {"training": _packed(split.training), "held_out": _packed(split.held_out), "is_end": split.is_end}


def unpacked(data: Any) -> Split:
    try:
        return Split(_unpacked(data["training"]), _unpacked(data["held_out"]), bool(data["is_end"]))
    except (LookupError, TypeError, ValueError, OverflowError):
        raise InputError("the examples in it are damaged. Start the run again.") from None


def _packed(sequences: Sequences) -> dict[str, Any]:
    return {
        "inputs": sequences.inputs.tolist(),
        "answers": np.where(np.isnan(sequences.answers), np.array(None), sequences.answers).tolist(),
        "starts": sequences.starts.tolist(),
        "rows": sequences.rows.tolist(),
        "labels": list(sequences.labels),
    }


def _unpacked(data: Any) -> Sequences:
    starts = np.array(data["starts"], np.int64)
    steps = int(starts[-1])
    if starts[0] or (np.diff(starts) <= 0).any():
        raise ValueError
    inputs, answers = (
        np.array(data["inputs"], float).reshape(steps, -1),
        np.array(data["answers"], float).reshape(steps),
    )
    rows = np.array(data["rows"], np.int64).reshape(steps)
    return Sequences(inputs, answers, starts, rows, [str(label) for label in data["labels"]])
