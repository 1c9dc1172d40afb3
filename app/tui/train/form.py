"""The training form. It shows only the fields that the chosen task and method have."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Input, Select

from memgp.engine import Settings
from memgp.engine.search.method import method_named
from memgp.engine.search.settings import is_read_by
from memgp.tasks import Task, make_task, read_series
from memgp.tasks.files import read_text
from memgp.tasks.options import Option
from memgp.tasks.registry import task_types
from memgp.tasks.series.forecast import Forecast

from ..widgets.fields import Fields

_SERIES = {
    "file": Option("", "A CSV file with a series of your own"),
    "column": Option("", "The column's name, if several hold numbers"),
}


class TrainForm(VerticalScroll, can_focus=False, inherit_bindings=False):
    DEFAULT_CSS = "TrainForm > Fields#settings { margin-top: 1; }"

    def __init__(self) -> None:
        super().__init__()
        self._tasks = Fields({"task": Option("recall", "What the agent must learn", choices=tuple(task_types()))})
        self._options = {
            name: Fields(_SERIES if name == "series" else kind.rules()) for name, kind in task_types().items()
        }
        rules = Settings.rules()
        rules["neat_config"] = replace(rules["neat_config"], help="A neat-python config file; empty for the thesis's")
        self._settings = Fields(rules, {"method": "trees"}, id="settings")

    def compose(self) -> ComposeResult:
        yield self._tasks
        yield from self._options.values()
        yield self._settings

    def on_mount(self) -> None:
        self._show_what_applies()

    def on_select_changed(self, event: Select.Changed) -> None:
        name = str(event.value)
        if event.select is self._tasks.fields["task"].control:
            forecast = issubclass(task_types()[name], Forecast)
            method = "linear" if forecast else Settings().resolved(make_task(name)).method
            self._settings.fields["method"].control.value = method  # type: ignore[assignment]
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
        task = (
            read_series(options["file"].strip(), options["column"].strip() or None)
            if name == "series"
            else make_task(name, **options)
        )
        if path := settings.get("neat_config", "").strip():
            settings["neat_config"] = read_text(path, 1)
        return task, Settings(**settings).resolved(task)

    def next_seed(self, used: int) -> None:
        seed = self._settings.fields["seed"].control
        if isinstance(seed, Input) and seed.value == str(used):
            seed.value = str(used + 1)
