"""The entries of the task list that read a file of the user's: their fields, and the reading."""

import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from memgp.tasks import Examples, InputError, Task, read_examples
from memgp.tasks.examples.split import HOLDOUT
from memgp.tasks.examples.words import reading_lines
from memgp.tasks.options import Option
from memgp.tasks.reading.season import AUTO
from memgp.tasks.reading.series_file import read_series_file
from memgp.tasks.series.forecast import Series

from ...errors import describe
from ..widgets.fields import path_option

_DECIMAL = Option("auto", "The decimal mark, if the file leaves it open", choices=("auto", "point", "comma"))
_DECIMAL_MARKS = {"point": ".", "comma": ","}
_SERIES_FIELDS = {
    "file": path_option(help="A CSV file with a series of your own"),
    "column": Option("", "The column's name, if several hold numbers"),
    "season": Option(AUTO, "Values in one season, 0 for none, or auto to take it from the dates"),
    "gaps": Option(
        "refuse",
        "Missing values: skip leaves them out, fill repeats the value before",
        choices=("refuse", "skip", "fill"),
    ),
    "decimal": _DECIMAL,
}
_EXAMPLES_FIELDS = {
    "file": path_option(help="A file of examples: CSV, TSV, JSON lines or Abbadingo"),
    "column": Option("", "The column of the answers"),
    "group": Option("", "The columns that tell sequences apart. With none, the file is one sequence"),
    "string": Option("", "The column with a whole sequence in each row, if the file has that shape"),
    "inputs": Option("", "The columns to read. With none, all the others are read"),
    "names": Option("", "Columns of names that look like numbers"),
    "answers": Option("auto", "Right or wrong, or judged by their error", choices=("auto", "classes", "real")),
    "test": path_option(help="A file to hold out. With none, a share of the other is held out"),
    "holdout": HOLDOUT,
    "decimal": _DECIMAL,
}


class Preview(NamedTuple):
    """What the fields give: the task and how it was read, or else why there is none."""

    fields: dict[str, Any]
    task: Task | None = None
    remark: str = ""


class FileEntry(NamedTuple):
    fields: Mapping[str, Option]
    # Gives the task, and what the user should know about how it was read.
    reader: Callable[[dict[str, Any]], tuple[Task, list[str]]]
    # What to say while there is no file.
    request: str

    def read(self, fields: dict[str, Any]) -> tuple[Task, list[str]]:
        if not fields["file"].strip():
            raise InputError("give the path of a CSV file in the field file.")
        return self.reader(fields)

    def preview(self, fields: dict[str, Any]) -> Preview:
        """A path that names no file may be half typed, so it gets no remark."""
        if not os.path.isfile(os.path.expanduser(fields["file"].strip())):
            return Preview(fields)
        try:
            task, remarks = self.read(fields)
        except InputError as error:
            return Preview(fields, None, f"✗ {describe(error)}")
        return Preview(fields, task, "\n".join(remarks).strip())


def _read_examples(fields: dict[str, Any]) -> tuple[Task, list[str]]:
    given: dict[str, Any] = {name: str(value).strip() or None for name, value in fields.items()}
    given["decimal"] = _DECIMAL_MARKS.get(fields["decimal"])
    given["answers"] = None if fields["answers"] == "auto" else fields["answers"]
    given["holdout"] = HOLDOUT.read_given("holdout", fields["holdout"])
    if given["test"] and given["holdout"] != HOLDOUT.default:
        raise InputError("give a test file or another holdout, not both.")
    examples = read_examples(given.pop("file"), **given)
    return examples, reading_lines(examples)


def _read_series(fields: dict[str, Any]) -> tuple[Task, list[str]]:
    read = read_series_file(
        fields["file"].strip(),
        fields["column"].strip() or None,
        decimal=_DECIMAL_MARKS.get(fields["decimal"]),
        gaps=None if fields["gaps"] == "refuse" else fields["gaps"],
    )
    remarks = []
    if read.doubt:
        remarks.append(read.doubt)
    if read.newest_first:
        remarks.append("The file runs newest first, so it was turned round.")
    if read.missing:
        remarks.append(f"Missing values: {read.missing:,}.")
    season = fields["season"].strip() or AUTO
    series, note = read.seasoned(int(season) if season.isdecimal() and len(season) < 10 else season)
    return series, [*remarks, note]


FILE_ENTRIES = {
    Series.name: FileEntry(
        _SERIES_FIELDS, _read_series, "Give the path of its CSV file. A good agent outputs the next value."
    ),
    Examples.name: FileEntry(
        _EXAMPLES_FIELDS, _read_examples, "Pick a file, and name the column of its answers. A good agent gives them."
    ),
}
