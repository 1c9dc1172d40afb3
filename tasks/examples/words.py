"""What was read from a file of examples, for people and for JSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .columns import Column, Columns
from .sequences import Sequences
from .task import Examples

_MOST_LISTED = 12


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Sequence[object], most: int = _MOST_LISTED) -> str:
    text = ", ".join(map(str, items[:most]))
    return f"{text} and {len(items) - most:,} more" if len(items) > most else text


def reading_data(task: Examples) -> dict[str, Any]:
    split, columns = task.split, task.columns
    parts = [split.held_out] if split.is_end else [task.training, split.held_out]
    sequences = sum(map(len, parts))
    return {
        "sequences": sequences,
        "steps": sum(len(part.answers) for part in parts) - (sequences if columns.strings else 0),
        "answers": len(task.training.asked) + len(split.held_out.asked),
        "inputs": {column.title: kind_of(column) for column in columns.inputs},
        "answer": {columns.answer.title: kind_of(columns.answer)},
        "notes": list(split.notes),
    }


def reading_lines(task: Examples) -> list[str]:
    data, columns = reading_data(task), task.columns
    counts = [
        counted(data["sequences"], "sequence"),
        counted(data["steps"], "step"),
        counted(data["answers"], "answer"),
    ]
    files = " and ".join(file.name for file in task.source.files) or "the examples"
    lines = [f"Read {files}: {', '.join(counts)}."]
    for column in columns.inputs:
        parted = f", by {'spaces' if columns.spaced else 'character'}" if columns.strings else ""
        lines.append(f"  input {column.title}{parted}: {_contents(column)}")
    judged = "judged by their error" if columns.is_real else "right or wrong"
    return [*lines, f"  answer {columns.answer.title}, {judged}: {_contents(columns.answer)}", *data["notes"]]


def kind_of(column: Column) -> str:
    if column.names:
        return "numbers and names" if column.numbers else "names"
    return "numbers" if column.numbers is None else "whole numbers"


def _contents(column: Column) -> str:
    values = [*(column.numbers or ()), *column.names]
    return f"{kind_of(column)} {listed(values)}".strip()


def unseen_rows(sequences: Sequences, columns: Columns) -> list[int]:
    """The rows with a symbol that training never met."""
    is_unseen = np.zeros(len(sequences.rows), bool)
    for place, column in enumerate(columns.inputs):
        if column.names:
            is_unseen |= sequences.inputs[:, place] >= column.first_unseen_code
    rows: list[int] = np.unique(sequences.rows[is_unseen]).tolist()
    return rows


def unseen_lines(rows: list[int]) -> list[str]:
    if not rows:
        return []
    return [
        f"A symbol that training never met is in {counted(len(rows), 'row')}: {listed(rows)}. "
        "It counts as a new name, which no rule mentions and which equals only itself."
    ]
