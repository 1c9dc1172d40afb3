"""The training form. It shows only the fields that the chosen task, method and memory have."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.message import Message
from textual.widgets import Input, OptionList, Select

from memgp.engine import Settings
from memgp.engine.search.method import Method, method_named, methods
from memgp.engine.search.settings import AUTO, LIST, is_read_by
from memgp.tasks import InputError, Task
from memgp.tasks.options import Option
from memgp.tasks.task import is_built_in

from ...options import start_text, with_files_read
from ..preferences import FieldValues, TrainChoices
from ..widgets.fields import Fields
from .files import FileEntry
from .kinds import entry_of, family_of, field_rules, file_entry, listed_kinds, plain_task, task_of, wants_of

_FIRST_TASK = "recall"
_SETTINGS_WITH_DEFAULTS = ("generations", "evaluations", "steps", "seconds", "population")
# Their defaults depend on the method, or are too long to show, so an empty field stands for them.
_EMPTY_BY_DEFAULT = ("ops", "tuning")
_SEEDS = Option(1, "Runs to make, one after another, from the seed on", 1, 26)
_NAME_CELLS = 22


def _setting_rules() -> dict[str, Option]:
    rules = {}
    for name, rule in Settings.rules().items():
        rules[name] = Option("", rule.help) if name in _EMPTY_BY_DEFAULT else rule
        if name == "seed":
            rules["seeds"] = _SEEDS
    return rules


class TrainForm(VerticalScroll, can_focus=False, inherit_bindings=False):
    DEFAULT_CSS = """
    TrainForm > Fields#settings { margin-top: 1; }
    TrainForm #tasks SelectCurrent Static#label { text-wrap: nowrap; text-overflow: ellipsis; }
    TrainForm #tasks Select > SelectOverlay { width: 33; offset-x: -13; max-height: 80vh; }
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
            settings |= _usable(_setting_rules(), remembered.settings)
        self._settings = Fields(_setting_rules(), settings, id="settings")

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
        for index, (name, kind) in enumerate(listed_kinds().items()):
            # Textual's type-to-search reads Rich's text, and passes over its own Content.
            prompt = Text.assemble(f"{name:{_NAME_CELLS - 1}} ", (family_of(kind), "dim"))
            choices.replace_option_prompt_at_index(index, prompt)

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
            for name in fields.keys() - {"memory", "seeds"}:
                fields[name].display = is_read_by(method, name)
            fields["search"].display = len(method.searches) > 1
            self._input("ops").placeholder = "the task's mix" if method.chooses_memory else Settings.ops
            self._show_fitness(not method.chooses_memory)
        wants = wants_of(self.task_name)
        fields["steps"].display, fields["episodes"].display = wants == "reward", wants not in ("reward", "examples")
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

    @property
    def chooses_memory(self) -> bool:
        with suppress(InputError):
            return self._method().chooses_memory
        return False

    @property
    def file_entry(self) -> FileEntry | None:
        return file_entry(listed_kinds()[self.task_name])

    @property
    def seeds(self) -> int:
        return int(self._settings.fields["seeds"].read())

    def _input(self, name: str) -> Input:
        return self._settings.fields[name].query_one(Input)

    def _given_settings(self) -> dict[str, Any]:
        given = self._settings.read()
        return {name: value for name, value in given.items() if name != "seeds" and str(value).strip()}

    def check(self) -> Task | None:
        """Check the fields, without reading any file that they name. Gives the task as the agent will meet it."""
        options = self._options[self.task_name].read()
        given = {name: value for name, value in self._given_settings().items() if not Settings.rules()[name].is_file}
        settings = Settings(**given)
        if self.file_entry:
            self._show_defaults(None)
            return None
        task = task_of(self.task_name, options)
        settings = settings.resolved(task)
        self._show_defaults(settings)
        return settings.method_record.posed(task)

    def _show_defaults(self, settings: Settings | None) -> None:
        """An empty field shows the value that it stands for."""
        for name in _SETTINGS_WITH_DEFAULTS:
            self._input(name).placeholder = _default_text(settings, name)

    def read(self) -> tuple[Task, Settings]:
        options, settings = self._options[self.task_name].read(), self._given_settings()
        if self.file_entry:
            task, remarks = self.file_entry.read(options)
            if remark := "\n".join(remarks).strip():
                self.notify(remark, severity="warning", markup=False)
        else:
            task = task_of(self.task_name, options)
        start = start_text(settings.pop("start", "").strip())
        return task, Settings(**with_files_read(Settings.rules(), settings), start=start).resolved(task)

    def file_fields(self) -> dict[str, Any] | None:
        """As they are typed. None unless the chosen task is read from a file."""
        if not self.file_entry:
            return None
        return {name: field.control.value for name, field in self._options[self.task_name].fields.items()}

    def next_seed(self, first: int, last: int) -> None:
        """After runs with those seeds, unless another was typed meanwhile."""
        seed = self._input("seed")
        if seed.value.strip() == str(first):
            seed.value = str(last + 1)

    def choices(self) -> TrainChoices:
        options = self._remembered_options | {name: _changed(fields, {}) for name, fields in self._options.items()}
        return TrainChoices(
            self.task_name,
            {name: values for name, values in options.items() if values},
            _changed(self._settings, _usual_agent(self.task_name)),
        )


def _usual_agent(task_name: str) -> dict[str, Any]:
    task = plain_task(task_name)
    memory = task.usual_memory if task else LIST if wants_of(task_name) == "forecast" else AUTO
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
