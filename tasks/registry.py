"""Finding a task by name: the built-in ones, installed ones, and files that the user named."""

import sys
import traceback
import types
import warnings
from collections.abc import Mapping
from contextlib import nullcontext
from functools import cache
from hashlib import sha256
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .answers_only import is_posed
from .checking.checks import require_loadable
from .collecting import collect_as_usual
from .environments.catalogue import is_users_own, known_so_far, names_environment
from .environments.environment import Environment
from .environments.t_maze import TMaze
from .errors import InputError, MissingTask, about, import_advice, unknown
from .examples.task import Examples
from .files import read_text
from .series.forecast import Series, Sunspots
from .series.seasonal import SeasonalSeries
from .strings import STRING_TASKS
from .task import Task, defined_types, is_built_in
from .thesis.classification import Classification
from .thesis.copy import Copy
from .thesis.parity import Parity
from .thesis.recall import Recall

_PAPERS_TASKS: tuple[type[Task], ...] = (Recall, Classification, Copy, Parity, Sunspots, Series)
_OUR_TASKS: tuple[type[Task], ...] = (*_PAPERS_TASKS, SeasonalSeries, *STRING_TASKS, TMaze)
_BUILT_IN = {kind.name: kind for kind in _OUR_TASKS}
_FILE_MODULE = "memgp_task_"
# The attribute of a function that a task file offers to rules. Such a file need define no task.
MARKED_FUNCTION = "is_function_of_rules"
_users_tasks: dict[str, type[Task]] = {}
_sources: dict[str, str] = {}
_broken_plugins: list[str] = []
# The task file that registered each environment.
_environment_files: dict[str, str] = {}


def task_types() -> dict[str, type[Task]]:
    return _BUILT_IN | _installed() | _users_tasks


def make_task(name: str, /, **options: Any) -> Task:
    """The task of that name. A name is only ever looked up: it is never a path or a module."""
    known = task_types()
    kind = known.get(name) or known.get(name.lower())
    if kind is None and names_environment(name):
        return Environment.named(name, **options)
    if kind is None:
        mend = " For a task of your own, name its file with --task-file. For an environment, write gym:ID."
        raise MissingTask(f"{unknown('task', name, known)}{mend}{''.join(_broken_plugins)}")
    return task_of_type(kind, options)


def task_of_type(kind: type[Task], options: Mapping[str, Any]) -> Task:
    for key in options.keys() - kind.rules().keys():
        if not kind.rules():
            raise InputError(f"{kind.name} has no options, so leave out {key}.")
        raise unknown(f"option of {kind.name}", key, kind.rules())
    return kind(**options)


def task_to_data(task: Task) -> dict[str, Any]:
    return {"name": task.name, **task.options}


def task_from_data(data: Mapping[str, Any]) -> Task:
    """The task that a file names. Its class may also be one that the running program has defined."""
    name, options = name_and_options(data)
    if name == Examples.name and {"columns", "source"} <= options.keys():  # a user's task may have that name too
        return Examples.from_options(options)
    is_listed = name in task_types() or name.lower() in task_types()
    kind = None if is_listed else users_type(name)
    return task_of_type(kind, options) if kind else make_task(name, **options)


def name_and_options(data: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    options = dict(data)
    name = options.pop("name", None)
    if not isinstance(name, str):
        raise InputError('the task needs a name, such as "task": {"name": "recall"}.')
    return name, options


def users_type(name: str, origin: tuple[str, str] | None = None) -> type[Task] | None:
    """The user's class of that name: from a task file or a package, or else one that the running program defined.

    `origin` tells classes of one name apart. A class that was defined again, as in a notebook, counts as it is now.
    """
    if kind := (_installed() | _users_tasks).get(name):
        return kind
    latest = {(kind.__module__, kind.__qualname__): kind for kind in defined_types if _is_programs_own(kind, name)}
    kinds = [kind for kind in latest.values() if origin_of(kind) == origin] or list(latest.values())
    if len(kinds) > 1:
        classes = " and ".join(f"{kind.__module__}.{kind.__qualname__}" for kind in kinds)
        raise InputError(f"the classes {classes} are all named {name}. Give each a `name` of its own.")
    return kinds[0] if kinds else None


def _is_programs_own(kind: type[Task], name: str) -> bool:
    """A task file's classes are not: they count once the file has passed its checks."""
    is_written = not is_built_in(kind) and not is_posed(kind) and not kind.__module__.startswith(_FILE_MODULE)
    return is_written and bool(name) and kind.name == name


def origin_of(kind: type) -> tuple[str, str]:
    """The name of the file that defines a class, which is empty in a notebook, and the name of the class."""
    path = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return Path(path or "").name, kind.__qualname__


def load_task_file(path: str | Path) -> list[type[Task]]:
    """Run a Python file that the user named, and register the tasks that it defines. It may register environments."""
    return load_task_source(str(path), read_text(path))


def loaded_sources() -> dict[str, str]:
    """The task files loaded so far, by path. A worker replays them with `load_task_source`."""
    return dict(_sources)


def source_of(name: str) -> str | None:
    """The code of the file that defines this task, if the user named one."""
    if name in _environment_files:
        return _sources.get(_environment_files[name])
    kind = _users_tasks.get(name)
    return _sources.get(str(sys.modules[kind.__module__].__file__)) if kind else None


def environments_of(path: str | Path) -> list[str]:
    """The names of the environments that this loaded task file registered."""
    return [name for name, filename in _environment_files.items() if filename == str(path)]


def users_environments() -> list[str]:
    """The names of the environments that any loaded task file registered."""
    return [name for filename in _sources for name in environments_of(filename)]


def load_task_source(filename: str, source: str) -> list[type[Task]]:
    module = types.ModuleType(f"{_FILE_MODULE}{sha256(source.encode()).hexdigest()[:12]}")
    ran_before = module.__name__ in sys.modules
    module = sys.modules.setdefault(module.__name__, module)
    module.__file__ = filename
    vars(module)["print"] = _print_aside
    _make_importable(module, Path(filename))
    collect_as_usual()
    environments_before = known_so_far()
    with about(filename):
        try:
            # A file may be named twice, and Gymnasium warns of an environment that is registered again.
            with warnings.catch_warnings(action="ignore") if ran_before else nullcontext():
                exec(compile(source, filename, "exec"), vars(module))
            kinds = [
                kind
                for kind in vars(module).values()
                if isinstance(kind, type) and issubclass(kind, Task) and kind.__module__ == module.__name__
            ]
            kinds = [kind for kind in kinds if kind.name]
            _check(kinds)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise InputError(_crash(error, filename)) from None
        added = [name for name, entry in known_so_far().items() if entry is not environments_before.get(name)]
        has_functions = any(MARKED_FUNCTION in getattr(value, "__dict__", ()) for value in vars(module).values())
        if not kinds and not added and not has_functions and not environments_of(filename):
            raise InputError(
                "it defines no task. Subclass memgp.tasks.ListTask or Task, and set `name`; "
                "or call gymnasium.register for an environment."
            )
    _environment_files.update({name: filename for name in added if is_users_own(name)})
    _users_tasks.update({kind.name: kind for kind in kinds})
    _sources[filename] = source
    return kinds


def _make_importable(module: types.ModuleType, path: Path) -> None:
    """A task file may import the modules beside it, and be named by its own name. Installed modules come first."""
    folder = str(path.expanduser().absolute().parent)
    if folder not in sys.path:
        sys.path.append(folder)
    if not path.stem.isidentifier():
        return
    if path.stem in sys.modules:
        is_free = getattr(sys.modules[path.stem], "__name__", "").startswith(_FILE_MODULE)
    else:
        found = find_spec(path.stem)
        is_free = found is None or Path(found.origin or "").resolve() == path.expanduser().resolve()
    if is_free:
        sys.modules[path.stem] = module


def _print_aside(*values: object, **options: Any) -> None:
    """A task file's `print`, which must not get into JSON or CSV on standard output."""
    print(*values, **{"file": sys.stderr, **options})


def blame_task_file(error: BaseException) -> str | None:
    """Where a user's task file raised this error, if one did."""
    frames = traceback.extract_tb(error.__traceback__)
    filename = next((frame.filename for frame in reversed(frames) if frame.filename in _sources), None)
    return f"{filename}: {_crash(error, filename)}" if filename else None


def _crash(error: BaseException, filename: str) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == filename]
    text = f"{f'line {lines[-1]}: ' if lines else ''}{type(error).__name__}: {error}"
    advice = import_advice(error)
    return f"{text}.{advice}" if advice else text


def _check(kinds: list[type[Task]]) -> None:
    for kind in kinds:
        # Only these names were always taken. A user's task that shares a later one takes that one's place.
        if any(kind.name == taken.name for taken in _PAPERS_TASKS):
            raise InputError(f"{kind.name} is the name of a built-in task. Choose another.")
    require_loadable(kinds)


@cache
def _installed() -> dict[str, type[Task]]:
    """Every installed task is loaded, whatever was asked for, so no file chooses which code runs."""
    found = {}
    for point in entry_points(group="memgp.tasks"):
        try:
            kind = point.load()
            _check([kind])
            found[kind.name] = kind
        except Exception as error:
            _broken_plugins.append(f" The installed task {point.name} did not load: {error}")
    return found
