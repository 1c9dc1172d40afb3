"""The tasks, with their options, whose inputs and roles a file's champions fit."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations, islice, product
from typing import Any, NamedTuple

from memgp.engine.runtime.layout import thesis_layout
from memgp.engine.search.method import method_of
from memgp.tasks import Environment, InputError, Task, make_task
from memgp.tasks.options import Option
from memgp.tasks.registry import task_types, users_environments
from memgp.tasks.series.forecast import Forecast

from .source import Reading, Source

MAX_VARIANTS = 64
_FEW_VALUES, _MAX_WIDTHS = 4, 64


class Fit(NamedTuple):
    """A `fallback` judges the answers alone. That is easier, so its score does not compare with the others'."""

    task: Task
    reading: Reading
    fallback: bool = False


def fit(source: Source, task: Task) -> Fit:
    reading = source.read(task)
    for agent in reading.agents.values():
        method_of(agent).check_task(task)
    return Fit(_posed(task, reading), reading)


def _posed(task: Task, reading: Reading) -> Task:
    """A file's agents are all of one method."""
    return method_of(next(iter(reading.agents.values()))).posed(task)


def all_fits(source: Source, options: Mapping[str, Any]) -> list[Fit]:
    """Every fit that has the given options. Within a task, the plainest options come first."""
    fits: list[Fit] = []
    refusals: dict[str, str] = {}
    for name in _tasks_with(options):
        try:
            fits += _fits_of(source, make_task(name, **options), options)
        except InputError as error:
            refusals.setdefault(str(error), name)
    if fits:
        return fits
    if len(refusals) == 1:
        raise InputError(next(iter(refusals)))
    reasons = "".join(f"\n  {name}: {reason}" for reason, name in refusals.items())
    raise InputError(f"it fits no task. For a task of your own, name its file with --task-file.{reasons}")


def task_names() -> list[str]:
    """The tasks that trees or networks can be for."""
    return [name for name, kind in task_types().items() if not issubclass(kind, Forecast)]


def _tasks_with(options: Mapping[str, Any]) -> list[str]:
    names = [name for name in task_names() if options.keys() <= task_types()[name].rules().keys()]
    if options.keys() <= Environment.rules().keys():
        names += users_environments()
    if not names:
        raise InputError(f"no task has the options given ({', '.join(options)}). Leave some out, or name the task.")
    return names


def _fits_of(source: Source, task: Task, given: Mapping[str, Any]) -> list[Fit]:
    readings: dict[tuple[object, ...], Reading | InputError] = {}
    fits = []
    for variant in _variants(task, given, source.inputs):
        shape = (*variant.input_names, *thesis_layout(variant).roles, variant.lexicon, variant.class_count)
        if shape not in readings:
            try:
                readings[shape] = fit(source, variant).reading
            except InputError as error:
                readings[shape] = error
        reading = readings[shape]
        if isinstance(reading, Reading):
            fits.append(Fit(_posed(variant, reading), reading))
    if not fits:
        raise InputError(str(next(iter(readings.values()))))
    if task.options.get("fitness") == "actions" and "fitness" not in given:
        fits += [Fit(each.task.replace(fitness="outcome"), each.reading, fallback=True) for each in fits]
    return fits


def _variants(task: Task, given: Mapping[str, Any], inputs: int) -> Iterator[Task]:
    free = {name: rule for name, rule in task.rules().items() if name not in (*given, "fitness", task.size_option)}
    for changes in islice(_changes(free), MAX_VARIANTS):
        try:
            variant = task.replace(**changes)
        except InputError:
            continue
        yield variant
        if len(variant.input_names) != inputs:
            yield from _with_inputs(variant, free, inputs)


def _changes(rules: Mapping[str, Option]) -> Iterator[dict[str, Any]]:
    """No change, then each change of one option, then of two, and so on."""
    values = {name: others for name, rule in rules.items() if (others := _other_values(rule))}
    for size in range(len(values) + 1):
        for names in combinations(values, size):
            for chosen in product(*(values[name] for name in names)):
                yield dict(zip(names, chosen, strict=True))


def _other_values(rule: Option) -> list[Any]:
    if isinstance(rule.default, bool):
        return [not rule.default]
    values = rule.choices or _whole_values(rule, _FEW_VALUES)
    return [value for value in values if value != rule.default]


def _whole_values(rule: Option, most: int) -> range:
    """Every value of an option that is a whole number, if there are at most that many."""
    if type(rule.default) is int and rule.high - rule.low < most:
        return range(int(rule.low), int(rule.high) + 1)
    return range(0)


def _with_inputs(task: Task, rules: Mapping[str, Option], inputs: int) -> list[Task]:
    """The task with that many inputs, where an option such as copy's `bits` can give it them."""
    tasks = []
    for name, rule in rules.items():
        for value in _whole_values(rule, _MAX_WIDTHS):
            with suppress(InputError):
                tasks.append(task.replace(**{name: value}))
    return [each for each in tasks if len(each.input_names) == inputs]
