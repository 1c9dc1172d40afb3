"""A sequence of the user's own: a task's shorthand, or a table with a row of inputs for each step."""

import json
import math
import re
from pathlib import Path

import numpy as np

from ..episode import MAX_STEPS, Episode
from ..errors import InputError, about, expect, quoted
from ..files import read_text
from ..task import A_TASK, Task


def read_sequence(task: Task, path: str | Path) -> Episode:
    text = read_text(path)
    with about(path):
        return parse_sequence(task, text)


def parse_sequence(task: Task, text: str) -> Episode:
    """The episode that `text` spells. A title, a header, comments and empty rows may be in it."""
    expect(task, Task, A_TASK)
    expect(text, str, "a sequence as text")
    lines = [line.partition("#")[0] for line in _flattened(text).replace("−", "-").splitlines()]
    if len(lines) > 2 * MAX_STEPS or len(text) > 20 * MAX_STEPS:
        raise InputError(f"a sequence has at most {MAX_STEPS:,} steps.")
    rows = [(number, cells) for number, line in enumerate(lines, 1) for cells in _rows(line) if any(cells)]
    words = [word for _, cells in rows for cell in cells for word in cell.split()]
    if not words:
        raise InputError(f"the sequence is empty. {_advice(task)}")
    # Words of one bit look like a table, so rows that are as wide as the inputs are read as one.
    tabular = len(rows) > 1 and all(len(cells) == len(task.inputs) > 1 for _, cells in rows)
    episode = None if tabular and words[0].isdecimal() and len(words[0]) == 1 else task.from_words(words)
    episode = episode or task.from_rows(np.array(_table(task, rows)))
    if len(episode) > MAX_STEPS:
        raise InputError(f"the sequence has {len(episode):,} steps; the limit is {MAX_STEPS:,}.")
    return episode


def _flattened(text: str) -> str:
    """JSON on one line. Of an object, such as the output of `verify --json`, only the inputs are taken."""
    try:
        data = json.loads(text)
        while isinstance(data, dict):
            data = data.get("counterexample") or data["inputs"]
    except (ValueError, RecursionError):
        return text
    except KeyError:
        raise InputError('this JSON has no "inputs", a list with a row for each step.') from None
    return json.dumps(data) if isinstance(data, list) else text


def _rows(line: str) -> list[list[str]]:
    """A line is one row, unless brackets mark several, as in JSON."""
    parts = re.split(r"[\])][\s,]*[\[(]", line)
    return [_cells(re.sub(r"[\[\]()\"]", "", part)) for part in parts]


def _cells(row: str) -> list[str]:
    # Beside a semicolon or a tab, a comma is the decimal mark.
    if re.search(r"[;\t|]", row.strip()):
        cells = re.split(r"[;\t|]", row.replace(",", "."))
    else:
        cells = row.split(",") if "," in row else row.split()
    return [cell.strip() for cell in cells]


def _number(cell: str) -> float | None:
    try:
        return float(cell) if math.isfinite(float(cell)) else None
    except ValueError:
        return None


def _table(task: Task, rows: list[tuple[int, list[str]]]) -> list[list[float]]:
    names, width = [name.lower() for name in task.inputs], len(task.inputs)
    columns = None
    table: list[list[float]] = []
    for number, cells in rows:
        header = [cell.lower() for cell in cells]
        if not table and set(names) <= set(header):
            columns = [header.index(name) for name in names]
            continue
        if columns:
            cells = [cells[column] if column < len(cells) else "" for column in columns]
        else:
            cells = [cell for cell in cells if cell]
        values = [_number(cell) for cell in cells]
        if not table and not columns and values[0] is None and number != rows[-1][0]:
            continue  # a title, or a header of other names
        if None in values:
            cell = cells[values.index(None)]
            problem = f"{quoted(cell)} is not a number" if cell else "a value is missing"
            raise InputError(f"line {number}: {problem}. {_advice(task)}")
        numbers = [value for value in values if value is not None]
        if width == 1 and not table and number == rows[-1][0] and len(cells) > 1:
            return [[value] for value in numbers]
        if len(numbers) != width:
            raise InputError(f"line {number} has {len(numbers)} values, not {width}. {_advice(task)}")
        table.append(numbers)
    if not table:
        raise InputError(f"the sequence has a header and no steps. {_advice(task)}")
    return table


def _advice(task: Task) -> str:
    shorthand = f", or {task.sequence_hint}" if task.sequence_hint else ""
    return f"Give a row of {', '.join(task.inputs)} for each step{shorthand}."
