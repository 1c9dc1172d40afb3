"""A flag for each option of the built-in tasks. Values stay text here: the task checks them, with its own messages."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Group, Parameter

from memgp.tasks import Environment, InputError, Task, load_task_file, make_task
from memgp.tasks.examples.source import names_examples
from memgp.tasks.options import Option, Span, parse_assignments
from memgp.tasks.registry import environments_of, task_types

from ..options import comes_from_file, named_tasks, refuse_unjudged_actions
from ..words import a_few, plural
from .flags import TaskFiles, flag, flag_set, load_task_files, switch
from .output import notice

if TYPE_CHECKING:
    from memgp.champions import Champion

_MOST_MEANINGS = 3
_METAVARS: dict[type, str] = {Span: "RANGE", int: "N", float: "X"}


def task_flags(kinds: list[type[Task]]) -> dict[str, Any]:
    """Each option's annotation. Tasks that use the same name share a flag."""
    rules: dict[str, dict[str, Option]] = defaultdict(dict)
    for kind in kinds:
        for name, rule in kind.rules().items():
            rules[name][kind.name or "gym:ID"] = rule
    return {name: _annotation(by_task) for name, by_task in rules.items()}


def _annotation(by_task: Mapping[str, Option]) -> Any:
    rules, help = list(by_task.values()), shared_help(by_task)
    if all(rule.kind is bool for rule in rules):
        return Annotated[bool | None, flag(help)]
    choices = dict.fromkeys(choice for rule in rules for choice in rule.choices)
    metavar = "|".join(choices) or _METAVARS.get(rules[0].kind, "TEXT")
    may_be_negative = any(rule.kind in (int, float) and rule.low < 0 for rule in rules)
    return Annotated[str | None, flag(help, metavar=metavar, allow_leading_hyphen=may_be_negative)]


def shared_help(by_task: Mapping[str, Option]) -> str:
    """A sentence for each of the option's first few meanings, with its tasks and their default."""
    tasks_by_meaning: dict[tuple[str, Any], list[str]] = defaultdict(list)
    for task, rule in by_task.items():
        tasks_by_meaning[rule.help, rule.default].append(task)
    meanings = list(tasks_by_meaning.items())
    sentences = []
    for (help, default), tasks in meanings[:_MOST_MEANINGS]:
        if default is False or default == "":
            sentences.append(f"{help} ({a_few(tasks)}).")
        else:
            sentences.append(f"{help} ({a_few(tasks)}: {default}).")
    if others := sum(len(tasks) for _, tasks in meanings[_MOST_MEANINGS:]):
        sentences.append(f"Also for {plural(others, 'other task')}.")
    return " ".join(sentences)


_DECLARED = task_flags([*named_tasks(), Environment])


@Parameter(name="*", group=Group("Task options, with each task's default", sort_key=9))
@dataclass(kw_only=True)
class TaskFlags(flag_set(_DECLARED)):  # type: ignore[misc]
    option: Annotated[
        list[str], switch("Any other option of the task, or an argument for gymnasium.make.", metavar="NAME=VALUE")
    ] = field(default_factory=list)
    task_file: TaskFiles = None

    def options(self) -> dict[str, Any]:
        return dict(self._options)

    @cached_property
    def _options(self) -> dict[str, Any]:
        """Worked out once, so that a warning is given once."""
        flagged = {name: getattr(self, name) for name in _DECLARED if getattr(self, name) is not None}
        assigned = parse_assignments(self.option)
        for name, value in assigned.items():
            if name in flagged:
                notice(f"Warning: {name} is given twice, and --option {name}={value} counts. Leave one out.")
        return flagged | assigned

    def names_file(self, name: str) -> bool:
        """Whether it is a file of examples. A built-in task of that name comes first."""
        return name.lower() not in task_types() and names_examples(name)

    def task(self, name: str) -> Task:
        """The task of that name, or the one in that Python file."""
        load_task_files(self.task_file)
        if name.endswith(".py"):
            name = _only_task_in(name)
        kind = task_types().get(name)
        if kind and comes_from_file(kind):
            raise InputError(f"a {name} comes from a file. Use `memgp forecast FILE.csv`.")
        return make_task(name, **self.options())

    def champion(self, name: str) -> "Champion":
        return self.applied_to(self.stored_champion(name))

    def applied_to(self, champion: "Champion") -> "Champion":
        changed = champion.with_options(**self.options())
        refuse_unjudged_actions(self.options(), changed.task)
        return changed

    def stored_champion(self, name: str) -> "Champion":
        from memgp.champions import load

        load_task_files(self.task_file)
        return load(name)


NO_TASK_FLAGS = TaskFlags()


def _only_task_in(path: str) -> str:
    names = [kind.name for kind in load_task_file(path)] or environments_of(path)
    if len(names) != 1:
        example = f", such as {names[0]}" if names else ""
        raise InputError(f"{path} defines {len(names)} tasks. Name one{example}, and give the file with --task-file.")
    return names[0]
