"""The fields that name a series of the user's own, and reading it."""

import os
from typing import Any, NamedTuple

from memgp.tasks import InputError, Task
from memgp.tasks.options import Option
from memgp.tasks.reading.season import AUTO
from memgp.tasks.reading.series_file import read_series_file

from ...errors import describe

SERIES_FIELDS = {
    "file": Option("", "A CSV file with a series of your own"),
    "column": Option("", "The column's name, if several hold numbers"),
    "season": Option(AUTO, "Values in one season, 0 for none, or auto to take it from the dates"),
    "gaps": Option(
        "refuse",
        "Missing values: skip leaves them out, fill repeats the value before",
        choices=("refuse", "skip", "fill"),
    ),
    "decimal": Option("auto", "The decimal mark, if the file leaves it open", choices=("auto", "point", "comma")),
}
_DECIMAL_MARKS = {"point": ".", "comma": ","}


class SeriesPreview(NamedTuple):
    """What the fields give: the series and how it was read, or else why there is none."""

    fields: dict[str, Any]
    task: Task | None = None
    remark: str = ""


def preview_of(fields: dict[str, Any]) -> SeriesPreview:
    """A path that names no file may be half typed, so it gets no remark."""
    if not os.path.isfile(os.path.expanduser(fields["file"].strip())):
        return SeriesPreview(fields)
    try:
        task, remarks = read_series_fields(fields)
    except InputError as error:
        return SeriesPreview(fields, None, f"✗ {describe(error)}")
    return SeriesPreview(fields, task, " ".join(remarks).strip())


def read_series_fields(fields: dict[str, Any]) -> tuple[Task, list[str]]:
    """The series, and what the user should know about how it was read."""
    if not fields["file"].strip():
        raise InputError("give the path of a CSV file in the field file.")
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
