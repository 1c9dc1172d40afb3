"""A champion on other examples than its own: its answers for them, and where it goes wrong."""

import csv
import io
import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from memgp.engine.objectives.examples.held_out import outputs_on, wrong_steps
from memgp.tasks import InputError, Task
from memgp.tasks.errors import about
from memgp.tasks.examples.columns import Word
from memgp.tasks.examples.given import is_frame
from memgp.tasks.examples.sequences import Sequences, StoredSequence
from memgp.tasks.examples.source import read_records, titles_of
from memgp.tasks.examples.tables import read_table
from memgp.tasks.examples.task import Examples
from memgp.tasks.examples.words import unseen_rows
from memgp.tasks.reading.cells import is_number
from memgp.tasks.reading.records import Records

if TYPE_CHECKING:
    from .champion import Champion

COLUMN = "prediction"


def as_examples(task: Task) -> Examples:
    if not isinstance(task, Examples):
        raise InputError(
            f"this champion is of the task {task.name}, and only one that was trained on examples reads a file of "
            "them. To run it on a sequence of your own, use `memgp trace --sequence`."
        )
    return task


def predict(champion: "Champion", data: Any) -> list[Any]:
    """An answer for each row of a file or a DataFrame. Lists get one for each string, or a list for each sequence."""
    task = as_examples(champion.task).with_data(data)
    sequences = task.split.held_out
    words = _by_row(champion, task, sequences)
    if task.columns.strings or is_frame(data) or isinstance(data, str | Path):
        return words
    return [words[start : start + length] for start, length in zip(sequences.starts, sequences.lengths, strict=False)]


def _by_row(champion: "Champion", task: Examples, sequences: Sequences) -> list[Word]:
    outputs = outputs_on(champion.agent.compile(task).pruned(), task, sequences)
    steps = sequences.starts[1:] - 1 if task.columns.strings else np.argsort(sequences.rows)
    return [task.columns.answer.word_for(output) for output in outputs[steps].tolist()]


class Predictions(NamedTuple):
    """A file's table with the champion's answers, and the rows that hold a symbol which training never met."""

    records: Records
    answers: list[Word]
    unseen_rows: list[int]

    @property
    def title(self) -> str:
        """An earlier column of predictions is kept."""
        titles = (COLUMN, *(f"{COLUMN}_{number}" for number in range(2, len(self.records.header) + 3)))
        return next(title for title in titles if not self.records.matches(title))

    def text(self, suffix: str) -> str:
        """As JSON lines or TSV if the suffix says so, and else as CSV."""
        header = [*self.records.header, self.title]
        columns = [cells.as_list() for cells in self.records.columns]
        if suffix in (".jsonl", ".ndjson"):
            answers = [None if isinstance(one, float) and not math.isfinite(one) else one for one in self.answers]
            rows = (dict(zip(header, row, strict=True)) for row in zip(*columns, answers, strict=True))
            return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        delimiter = "\t" if suffix == ".tsv" else ";" if self.records.delimiter == ";" else ","
        output = io.StringIO()
        writer = csv.writer(output, delimiter=delimiter, lineterminator="\n")
        writer.writerows(map(_shielded, row) for row in (header, *zip(*columns, map(str, self.answers), strict=True)))
        return output.getvalue()


def _shielded(cell: str) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe, which memgp's reader takes off."""
    return f"'{cell}" if len(cell) > 1 and cell[0] in "=+-@" and not is_number(cell) else cell


def predict_file(champion: "Champion", path: str | Path, decimal: str | None = None) -> Predictions:
    """The file's own answers are not read, so they may be anything."""
    task = as_examples(champion.task)
    records, _ = read_records(path, titles_of(task.columns))
    with about(path):
        columns, sequences = read_table(records, task.columns, decimal, with_answers=False)
    answers = _by_row(champion, Examples.of(columns, task.source), sequences)
    return Predictions(records, answers, unseen_rows(sequences, columns))


class Place(NamedTuple):
    """A step of a stored sequence."""

    episode: StoredSequence
    step: int

    def __str__(self) -> str:
        row, label = f"row {self.episode.rows[self.step]}", self.episode.label
        return f"This is {row}." if label == row else f"This is {label}. Step {self.step + 1} is {row}."


class WrongRows:
    """The rows that a champion gets wrong: first those that are held out, then those of training."""

    def __init__(self, champion: "Champion") -> None:
        task = as_examples(champion.task)
        program = champion.agent.compile(task).pruned()
        parts = [part for part in (task.split.held_out, task.split.training) if part]
        self._parts = [(part, wrong_steps(program, task, part)) for part in parts]

    def __len__(self) -> int:
        return sum(len(steps) for _, steps in self._parts)

    def place(self, index: int) -> Place:
        for part, steps in self._parts:
            if index < len(steps):
                return _place(part, int(steps[index]))
            index -= len(steps)
        raise IndexError(index)


def place_to_open(champion: "Champion", row: int | None = None) -> Place:
    """That row of the file, or else the first wrong one, or else the first that is held out."""
    task = as_examples(champion.task)
    split = task.split
    if row is None:
        wrong = WrongRows(champion)
        return wrong.place(0) if len(wrong) else _place(split.held_out, 0)
    for part in filter(None, (split.training, split.held_out)):
        for step in np.flatnonzero(part.rows == row)[:1]:
            return _place(part, int(step))
    raise InputError(f"row {row} is in no sequence of {task}. Rows are counted as in a spreadsheet, with the header.")


def _place(sequences: Sequences, step: int) -> Place:
    index = int(sequences.owners(np.array([step]))[0])
    return Place(sequences.episode(index), step - int(sequences.starts[index]))
