"""A flag for each of the `Settings`."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from memgp.engine import Settings
from memgp.engine.search.method import METHOD_NAMES, methods
from memgp.engine.search.ops import words
from memgp.engine.search.settings import AUTO, CHOOSABLE, LIST, USUAL_STEPS, is_read_by, not_a_setting_of
from memgp.engine.search.tuning import Tuning
from memgp.tasks import Task
from memgp.tasks.options import Option

from ..options import named_tasks, start_text, with_files_read
from ..words import a_few
from .flags import flag, flag_set, switch


def setting_flag(name: str) -> Any:
    """The annotation of that setting's flag. None stands for a flag that is not given."""
    rule = Settings.rules()[name]
    if name == "tuning":
        help = f"{rule.help}. Give it once for each. The names: {', '.join(Tuning.rules())}."
        return Annotated[list[str] | None, switch(help, name=rule.alias, metavar="NAME=VALUE")]
    if rule.default is True:
        help = f"Do not {rule.help[0].lower()}{rule.help[1:]}."
        return Annotated[bool | None, switch(help, name=f"--no-{name.replace('_', '-')}")]
    help = " ".join(filter(None, [f"{rule.help}{_readers(name)}.", _default(name, rule)]))
    if rule.default is False:
        return Annotated[bool | None, switch(help)]
    if rule.is_file:
        return Annotated[str | None, flag(help, alias=rule.alias, metavar="FILE")]
    kind: Any = Literal[rule.choices] if rule.choices else rule.kind
    return Annotated[kind | None, flag(help, alias=rule.alias)]


def _readers(name: str) -> str:
    readers = dict.fromkeys(method.name for method in methods() if is_read_by(method, name))
    return f" ({', '.join(readers)})" if len(readers) < len(METHOD_NAMES) else ""


def _default(name: str, rule: Option) -> str:
    if name == "method":
        return _usual_methods()
    if name == "memory":
        return f"The kinds: {', '.join(CHOOSABLE)}. Default: auto for string tasks and tasks with classes, else list."
    if name == "steps":
        return f"Default: {USUAL_STEPS:,}, if no other budget is given."
    if name == "seconds":
        return "Alone, it is the only budget."
    if name == "ops":
        return f"The functions: {', '.join(words().values())}, or your own. Default: div, or a mix for rules."
    if rule.default is None:
        return _defaults_by_method(name)
    if rule.default is False or rule.default == "":
        return ""
    return f"Default: {rule.default}."


def _usual_methods() -> str:
    tasks: dict[str, list[str]] = defaultdict(list)
    for kind in named_tasks():
        tasks[kind.usual_method].append(kind.name)
    return f"Default: {'; '.join(f'{method} for {a_few(names)}' for method, names in tasks.items())}."


def _defaults_by_method(name: str) -> str:
    """What each method fills in, on the first task that it can learn."""
    users: dict[Any, list[str]] = defaultdict(list)
    for method in methods():
        tasks = (kind() for kind in named_tasks())
        task = next((task for task in tasks if not method.refusal(task)), None)
        if task is not None and is_read_by(method, name):
            settings = Settings(method=method.name, memory=AUTO if method.chooses_memory else LIST)
            users[getattr(settings.resolved(task), name)].append(method.title)
    parts = [f"{value:,} for {a_few(names)}" for value, names in users.items() if isinstance(value, int)]
    parts += [f"{value} for {a_few(names)}" for value, names in users.items() if isinstance(value, str)]
    return f"Usually {'; '.join(parts)}." if parts else ""


@Parameter(name="*")
@dataclass(kw_only=True)
class SettingFlags(flag_set({name: setting_flag(name) for name in Settings.rules()})):  # type: ignore[misc]
    def settings(self, task: Task) -> Settings:
        rules = Settings.rules()
        given = {name: getattr(self, name) for name in rules if getattr(self, name) is not None}
        for name in given:
            if rules[name].default is True:  # its flag is --no-NAME
                given[name] = not given[name]
        start = start_text(given.pop("start", ""))
        settings = Settings(**with_files_read(rules, given), start=start)
        method = settings.with_method_for(task).method_record
        if self.tuning and not is_read_by(method, "tuning"):  # even if it sets a default
            raise not_a_setting_of(method, "tuning")
        return settings


NO_SETTING_FLAGS = SettingFlags()
