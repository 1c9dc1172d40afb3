"""The training form. It shows only the fields that the chosen task and method have."""

from typing import Any

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Input, Select

from memgp.engine import Settings
from memgp.engine.search.method import method_named
from memgp.engine.search.settings import is_read_by
from memgp.tasks import Task, make_task
from memgp.tasks.options import Option
from memgp.tasks.reading.series_file import read_series_file
from memgp.tasks.registry import task_types

from ...options import comes_from_file, with_files_read
from ..widgets.fields import Fields

_FIRST_TASK = "recall"
_SERIES = {
    "file": Option("", "A CSV file with a series of your own"),
    "column": Option("", "The column's name, if several hold numbers"),
    "gaps": Option(
        "refuse",
        "Missing values: skip leaves them out, fill repeats the value before",
        choices=("refuse", "skip", "fill"),
    ),
    "decimal": Option("auto", "The decimal mark, if the file leaves it open", choices=("auto", "point", "comma")),
}
_DECIMAL_MARKS = {"point": ".", "comma": ","}


class TrainForm(VerticalScroll, can_focus=False, inherit_bindings=False):
    DEFAULT_CSS = "TrainForm > Fields#settings { margin-top: 1; }"

    def __init__(self) -> None:
        super().__init__()
        self._tasks = Fields({"task": Option(_FIRST_TASK, "What the agent must learn", choices=tuple(task_types()))})
        self._options = {
            name: Fields(_SERIES if comes_from_file(kind) else kind.rules()) for name, kind in task_types().items()
        }
        self._settings = Fields(Settings.rules(), {"method": task_types()[_FIRST_TASK].usual_method}, id="settings")

    def compose(self) -> ComposeResult:
        yield self._tasks
        yield from self._options.values()
        yield self._settings

    def on_mount(self) -> None:
        self._show_what_applies()

    def on_select_changed(self, event: Select.Changed) -> None:
        name = str(event.value)
        if event.select is self._tasks.fields["task"].control:
            method = task_types()[name].usual_method
            self._settings.fields["method"].control.value = method
        self._show_what_applies()

    def _show_what_applies(self) -> None:
        chosen, method = self._tasks.fields["task"].control.value, self._settings.fields["method"].control.value
        for name, fields in self._options.items():
            fields.display = name == chosen
        for name, field in self._settings.fields.items():
            field.display = is_read_by(method_named(method), name)

    def check(self) -> None:
        """Check the fields, without reading any file that they name."""
        self._options[self._tasks.read()["task"]].read()
        self._settings.read()

    def read(self) -> tuple[Task, Settings]:
        name = self._tasks.read()["task"]
        options, settings = self._options[name].read(), self._settings.read()
        task = self._read_series(options) if comes_from_file(task_types()[name]) else make_task(name, **options)
        return task, Settings(**with_files_read(Settings.rules(), settings)).resolved(task)

    def _read_series(self, options: dict[str, Any]) -> Task:
        read = read_series_file(
            options["file"].strip(),
            options["column"].strip() or None,
            decimal=_DECIMAL_MARKS.get(options["decimal"]),
            gaps=None if options["gaps"] == "refuse" else options["gaps"],
        )
        if read.doubt:
            self.notify(read.doubt, severity="warning", markup=False)
        if read.newest_first:
            self.notify("The file runs newest first, so it was turned round.")
        if read.missing:
            self.notify(f"Missing values: {read.missing:,}.")
        return read.series

    def next_seed(self, used: int) -> None:
        seed = self._settings.fields["seed"].control
        if isinstance(seed, Input) and seed.value == str(used):
            seed.value = str(used + 1)
