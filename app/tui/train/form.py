"""The training form. It shows only the fields that the chosen task, method and memory have."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.message import Message
from textual.widgets import Input, OptionList, Select

from memgp.engine import Settings
from memgp.engine.search.method import Method, method_named, methods
from memgp.engine.search.settings import AUTO, LIST, is_read_by
from memgp.tasks import InputError, Task
from memgp.tasks.environments.base import RewardTask
from memgp.tasks.options import Option
from memgp.tasks.task import is_built_in

from ...options import comes_from_file, with_files_read
from ..preferences import FieldValues, TrainChoices
from ..widgets.fields import Fields
from .kinds import ANY_ENVIRONMENT, entry_of, field_rules, listed_kinds, plain_task, task_of
from .series import read_series_fields

_FIRST_TASK = "recall"
_SETTINGS_WITH_DEFAULTS = ("generations", "evaluations", "steps", "population")


class TrainForm(VerticalScroll, can_focus=False, inherit_bindings=False):
    DEFAULT_CSS = """
    TrainForm > Fields#settings { margin-top: 1; }
    TrainForm #tasks SelectCurrent Static#label { text-wrap: nowrap; text-overflow: ellipsis; }
    TrainForm #tasks Select > SelectOverlay { width: 32; offset-x: -13; max-height: 80vh; }
    """

    class Changed(Message):
        """A field has another value, and the form shows the fields that go with it."""

    @dataclass
    class Browsed(Message):
        """The cursor is on this task in the open list. None once the list is closed."""

        name: str | None

    def __init__(self, remembered: TrainChoices) -> None:
        super().__init__()
        self.task_name = remembered.task if remembered.task in listed_kinds() else _FIRST_TASK
        self._remembered_options = remembered.options
        choice = Option(
            _FIRST_TASK,
            "What the agent must learn. Enter opens the list of tasks",
            choices=tuple(listed_kinds()),
        )
        self._tasks = Fields({"task": choice}, {"task": self.task_name}, id="tasks")
        # A task's fields are built when it is first chosen.
        self._options = {self.task_name: self._fields_of(self.task_name)}
        settings = _usual_agent(self.task_name)
        if remembered.task == self.task_name:
            settings |= _usable(Settings.rules(), remembered.settings)
        self._settings = Fields(Settings.rules(), settings, id="settings")

    def _fields_of(self, task_name: str) -> Fields:
        rules = field_rules(task_name)
        return Fields(rules, _usable(rules, self._remembered_options.get(task_name, {})))

    def compose(self) -> ComposeResult:
        yield self._tasks
        yield self._options[self.task_name]
        yield self._settings

    def on_mount(self) -> None:
        self._show_what_applies()
        self.call_after_refresh(self._follow_task_list)

    def _follow_task_list(self) -> None:
        select, names = self._tasks.query_one(Select), self._tasks.fields["task"].rule.choices
        choices = select.query_one(OptionList)

        def tell() -> None:
            at = choices.highlighted
            self.post_message(self.Browsed(names[at] if select.expanded and at is not None else None))

        self.watch(choices, "highlighted", tell, init=False)
        self.watch(select, "expanded", tell, init=False)

    def reset(self) -> None:
        """The chosen task's options and the settings go back to their defaults."""
        usual = _usual_agent(self.task_name)
        for fields, values in ((self._options[self.task_name], {}), (self._settings, usual)):
            for name, field in fields.fields.items():
                default = values.get(name, field.rule.default)
                shown: Any = default if isinstance(default, bool) else str("" if default is None else default)
                field.control.value = shown

    def choose_task(self, name: str) -> None:
        self._tasks.fields["task"].control.value = entry_of(name)

    async def on_select_changed(self) -> None:
        name = str(self._tasks.fields["task"].control.value)
        if name != self.task_name:
            await self._change_task(name)
        self._show_what_applies()

    def on_input_changed(self) -> None:
        self._show_what_applies()

    def on_checkbox_changed(self) -> None:
        self._show_what_applies()

    async def _change_task(self, name: str) -> None:
        if name not in self._options:
            self._options[name] = self._fields_of(name)
            await self.mount(self._options[name], before=self._settings)
        self._options[self.task_name].display = False
        self._options[name].display = True
        self.task_name = name
        for setting, value in _usual_agent(name).items():
            self._settings.fields[setting].control.value = value

    def _show_what_applies(self) -> None:
        fields = self._settings.fields
        method_name = fields["method"].control.value
        fields["memory"].display = any(method.name == method_name and method.chooses_memory for method in methods())
        with suppress(InputError):  # the fields stay as they are while a memory is half typed
            method = self._method()
            for name in fields.keys() - {"memory"}:
                fields[name].display = is_read_by(method, name)
            fields["search"].display = len(method.searches) > 1
            self._show_fitness(not method.chooses_memory)
        has_rewards = issubclass(listed_kinds()[self.task_name], RewardTask)
        fields["steps"].display, fields["episodes"].display = has_rewards, not has_rewards
        self.post_message(self.Changed())

    def _show_fitness(self, has_list: bool) -> None:
        """Only a list's actions can be scored. A user's task may mean something else by that option's name."""
        options = self._options[self.task_name].fields
        if "fitness" in options and is_built_in(listed_kinds()[self.task_name]):
            options["fitness"].display = has_list

    def _method(self) -> Method:
        name, memory = self._settings.fields["method"].read(), self._settings.fields["memory"]
        if not memory.display:
            return method_named(name)
        return Settings(method=name, memory=memory.read() or _usual_agent(self.task_name)["memory"]).method_record

    def check(self) -> Task | None:
        """Check the fields, without reading any file that they name. Gives the task as the agent will meet it."""
        options = self._options[self.task_name].read()
        given = {name: value for name, value in self._settings.read().items() if not Settings.rules()[name].is_file}
        settings = Settings(**given)
        if comes_from_file(listed_kinds()[self.task_name]):
            self._show_defaults(None)
            return None
        task = task_of(self.task_name, options)
        settings = settings.resolved(task)
        self._show_defaults(settings)
        return settings.method_record.posed(task)

    def _show_defaults(self, settings: Settings | None) -> None:
        """An empty field shows the value that it stands for."""
        for name in _SETTINGS_WITH_DEFAULTS:
            control = self._settings.fields[name].control
            assert isinstance(control, Input)
            control.placeholder = _default_text(settings, name)

    def read(self) -> tuple[Task, Settings]:
        options, settings = self._options[self.task_name].read(), self._settings.read()
        if comes_from_file(listed_kinds()[self.task_name]):
            task, remarks = read_series_fields(options)
            for remark in remarks:
                self.notify(remark, severity="warning", markup=False)
        else:
            task = task_of(self.task_name, options)
        return task, Settings(**with_files_read(Settings.rules(), settings)).resolved(task)

    def series_fields(self) -> dict[str, Any] | None:
        """As they are typed. None unless the chosen task is read from a file."""
        if not comes_from_file(listed_kinds()[self.task_name]):
            return None
        return {name: field.control.value for name, field in self._options[self.task_name].fields.items()}

    def next_seed(self, used: int) -> None:
        seed = self._settings.fields["seed"].control
        if isinstance(seed, Input) and seed.value.strip() == str(used):
            seed.value = str(used + 1)

    def choices(self) -> TrainChoices:
        options = self._remembered_options | {name: _changed(fields, {}) for name, fields in self._options.items()}
        return TrainChoices(
            self.task_name,
            {name: values for name, values in options.items() if values},
            _changed(self._settings, _usual_agent(self.task_name)),
        )


def _usual_agent(task_name: str) -> dict[str, Any]:
    task = plain_task(task_name)
    memory = task.usual_memory if task else AUTO if task_name == ANY_ENVIRONMENT else LIST
    return {"method": listed_kinds()[task_name].usual_method, "memory": memory}


def _default_text(settings: Settings | None, name: str) -> str:
    if settings is None:
        return "default"
    if value := getattr(settings, name):
        return f"{value:,}"
    return "the config's" if name == "population" else "no limit"


def _changed(fields: Fields, usual: Mapping[str, Any]) -> FieldValues:
    values: FieldValues = {}
    for name, field in fields.fields.items():
        value, default = field.control.value, usual.get(name, field.rule.default)
        if isinstance(value, str | bool) and str(value) not in ("", str(default)):
            values[name] = value
    return values


def _usable(rules: Mapping[str, Option], remembered: FieldValues) -> dict[str, Any]:
    """The remembered values that their rules still allow."""
    values = {}
    for name in rules.keys() & remembered.keys():
        with suppress(InputError):
            values[name] = rules[name].read_given(name, remembered[name])
    return values
