"""The entries of the task list, each with its fields and the task that their values make."""

from collections.abc import Mapping
from typing import Any

from memgp.tasks import Environment, Examples, Task, make_task
from memgp.tasks.environments.catalogue import REGISTERED, names_environment
from memgp.tasks.options import Option
from memgp.tasks.registry import task_types
from memgp.tasks.series.forecast import Series
from memgp.tasks.series.seasonal import SeasonalSeries
from memgp.tasks.task import is_built_in

from .files import FILE_ENTRIES, FileEntry

ANY_ENVIRONMENT = f"{REGISTERED}ID"
_ID = Option("CartPole-v1", "An id of Gymnasium's, of POPGym's, or one that a task file registers")
# A seasonal series is chosen as a series, and then its fields and dates decide.
_CHOSEN_AS = {SeasonalSeries.name: Series.name}
# By the package of a built-in task, in the order of the list.
_FAMILIES = {
    "thesis": "papers",
    "series": "data",
    "examples": "data",
    "strings": "strings",
    "environments": "rewards",
    "": "yours",
}


def family_of(kind: type[Task]) -> str:
    return _FAMILIES[kind.__module__.split(".")[2] if is_built_in(kind) else ""]


def listed_kinds() -> dict[str, type[Task]]:
    """Family by family."""
    kinds = {name: kind for name, kind in task_types().items() if name not in _CHOSEN_AS}
    kinds.setdefault(Examples.name, Examples)
    kinds[ANY_ENVIRONMENT] = Environment
    order = list(_FAMILIES.values())
    return dict(sorted(kinds.items(), key=lambda entry: order.index(family_of(entry[1]))))


def wants_of(entry: str) -> str:
    """What its tasks are judged on. Empty where their options decide that."""
    wants: object = listed_kinds()[entry].wants
    return wants if isinstance(wants, str) else ""


def file_entry(kind: type[Task]) -> FileEntry | None:
    return FILE_ENTRIES.get(kind.name) if is_built_in(kind) else None


def entry_of(task_name: str) -> str:
    """The entry of the list that makes a task of that name."""
    if names_environment(task_name):
        return ANY_ENVIRONMENT
    return _CHOSEN_AS.get(task_name, task_name)


def field_rules(entry: str) -> Mapping[str, Option]:
    kind = listed_kinds()[entry]
    if entry == ANY_ENVIRONMENT:
        return {"id": _ID, **kind.rules()}
    reads_file = file_entry(kind)
    return reads_file.fields if reads_file else kind.rules()


def task_of(entry: str, values: Mapping[str, Any]) -> Task:
    if entry != ANY_ENVIRONMENT:
        return make_task(entry, **values)
    options = dict(values)
    name = options.pop("id").strip()
    return make_task(name if names_environment(name) else REGISTERED + name, **options)


def plain_task(entry: str) -> Task | None:
    """The task with its default options, or None if it needs a file or an id."""
    kind = listed_kinds()[entry]
    return None if entry == ANY_ENVIRONMENT or file_entry(kind) else kind()
