"""A sequence of the user's own: a task's shorthand, or a table with a row of inputs for each step."""

import json
import math
import re
from pathlib import Path

import numpy as np

from ..episode import MAX_STEPS, Episode
from ..errors import InputError, about, expect, quoted
from ..files import read_text
from ..task import A_TASK, Task, lexicon_of
from .cells import SHEET_ERROR, says_no_value
from .length import refuse_long_shorthand, refuse_long_text
from .names import TypedNames

# A spreadsheet's `#DIV/0!`, or its `###` in a narrow cell, stands for a value and starts no comment.
_COMMENT = re.compile(rf"(?!{SHEET_ERROR})(?!(?<=[,;\t])###)(?<!#)#.*")
_MARKDOWN = re.compile(r"^ *(```.*|~~~.*|\|?( *:?--+:? *\|)+( *:?--+:?)? *)$", re.MULTILINE)
_MOST_NAMES = 26


def read_sequence(task: Task, path: str | Path) -> Episode:
    text = read_text(path)
    with about(path):
        return parse_sequence(task, text)


def parse_sequence(task: Task, text: str) -> Episode:
    """The episode that `text` spells. A title, a header, comments and empty rows may be in it."""
    expect(task, Task, A_TASK)
    expect(text, str, "a sequence as text")
    refuse_long_text(text)
    names = TypedNames(lexicon_of(task))
    text = _without_remarks(_flattened(text, names).replace("−", "-"), has_comments=not names.use("#"))
    refuse_long_shorthand(task, text)
    lines = text.splitlines()
    if episode := task.from_text(" ".join(lines)):
        return episode
    if not names.use("("):
        _refuse_bracketed_negatives(lines)
    rows = [(number, cells) for number, line in enumerate(lines, 1) for cells in _rows(line, names) if any(cells)]
    words = [word for _, cells in rows for cell in cells for word in cell.split()]
    if not words:
        raise InputError(f"the sequence is empty. {_advice(task)}")
    # Words of one bit look like a table, so rows that are as wide as the inputs are read as one.
    tabular = len(rows) > 1 and all(len(cells) == len(task.inputs) > 1 for _, cells in rows)
    starts_a_row = words[0].isdecimal() and len(words[0]) == 1
    if tabular and names.is_name(words[0], 0):
        starts_a_row = bool(re.search(r"[,;\t]", text)) and all(cells[-1] in ("0", "1") for _, cells in rows)
    episode = None if tabular and starts_a_row else task.from_words(words)
    episode = episode or task.from_rows(np.array(_table(task, rows, names)))
    if len(episode) > MAX_STEPS:
        raise InputError(f"the sequence has {len(episode):,} steps; the limit is {MAX_STEPS:,}.")
    return episode


def _without_remarks(text: str, has_comments: bool) -> str:
    """Comments go, and so do Markdown's fences and rules. Their lines stay, so that each line keeps its number."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if has_comments and "#" in text:
        text = _COMMENT.sub("", text)
    return _MARKDOWN.sub("", text)


def _flattened(text: str, names: TypedNames) -> str:
    """JSON on one line. Of an object, such as the output of `verify --json`, only the inputs are taken."""
    try:
        data = json.loads(text)
        while isinstance(data, dict) and data:  # an empty one may be two brackets
            data = data.get("counterexample") or data["inputs"]
    except (ValueError, RecursionError):
        return text
    except KeyError:
        raise InputError('this JSON has no "inputs", a list with a row for each step.') from None
    if not isinstance(data, list):
        return text
    return json.dumps([names.coded(row) if isinstance(row, list) else row for row in data], ensure_ascii=False)


def _refuse_bracketed_negatives(lines: list[str]) -> None:
    """Brackets may mark rows. But if other numbers have none, `(1)` may be an accountant's -1."""
    if not any("(" in line for line in lines):
        return
    numeric = {number: line for number, line in enumerate(lines, 1) if not re.search(r"[^\W\d]", line)}
    if not any(re.search(r"\d", re.sub(r"\([^()]*\)", "", line)) for line in numeric.values()):
        return
    for number, line in numeric.items():
        if cell := re.search(r"\([\d.,]+\)", line):
            raise InputError(f"line {number}: {quoted(cell[0])} may be negative. Write a minus sign, or no brackets.")


def _rows(line: str, names: TypedNames) -> list[list[str]]:
    """A line is one row, unless brackets mark several, as in JSON."""
    if cells := names.whole_cells(line):
        return [cells]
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


def _table(task: Task, rows: list[tuple[int, list[str]]], typed_names: TypedNames) -> list[list[float]]:
    names, width = {name.lower() for name in task.inputs}, len(task.inputs)
    columns = None
    table: list[list[float]] = []
    for number, cells in rows:
        if not table and names <= {cell.lower() for cell in cells}:
            with about(f"line {number}"):
                columns = _columns(list(task.inputs), cells)
            continue
        if columns:
            cells = [cells[column] if column < len(cells) else "" for column in columns]
        else:
            cells = [cell for cell in cells if cell]
        cells = typed_names.coded(cells)
        values = [_number(cell) for cell in cells]
        if not table and number != rows[-1][0] and _is_heading(cells, under_header=bool(columns)):
            continue
        if None in values:
            cell = cells[values.index(None)]
            problem = (
                f"{quoted(cell)} is not a number{_or_a_name(task, values.index(None))}"
                if cell
                else "a value is missing"
            )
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


def _columns(names: list[str], header: list[str]) -> list[int]:
    """The column of each input. A trace's CSV has the inputs side by side, and other columns may share their names."""
    starts = [start for start in range(len(header)) if header[start : start + len(names)] == names]
    if len(starts) == 1:
        return list(range(starts[0], starts[0] + len(names)))
    columns = []
    for name in names:
        exact = [column for column, cell in enumerate(header) if cell == name]
        alike = [column for column, cell in enumerate(header) if cell.lower() == name.lower() and cell not in names]
        found = exact or alike
        if len(found) != 1:
            raise InputError(f"the header has {len(found)} columns named {name}. Give each input one column.")
        columns += found
    return columns


def _is_heading(cells: list[str], under_header: bool) -> bool:
    """Whether a row above the steps is a title, a header of other names, or the units under a header."""
    if any(map(says_no_value, cells)):
        return False
    if under_header:
        return any(cells) and not any(re.match(r"[-+.]?\d", cell) for cell in cells)
    return _number(cells[0]) is None


def _advice(task: Task) -> str:
    shorthand = f", or {task.sequence_hint}" if task.sequence_hint else ""
    return f"Give a row of {', '.join(task.inputs)} for each step{shorthand}."


def _or_a_name(task: Task, place: int) -> str:
    alphabets = lexicon_of(task).alphabets
    names = list(alphabets[place % len(alphabets)].code_of) if alphabets else []
    return f" or one of {' '.join(names[:_MOST_NAMES])}{' ...' * (len(names) > _MOST_NAMES)}" if names else ""
