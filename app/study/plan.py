"""A plan: a short TOML file that spans a grid of tasks, options, methods and seeds."""

import math
import os
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Any

from memgp.engine import Settings
from memgp.engine.search.method import Method, choosing_methods
from memgp.engine.search.settings import LIST, is_read_by
from memgp.engine.search.tuning import read_tuning
from memgp.tasks import InputError, Task, make_task, read_examples
from memgp.tasks.errors import about, unknown
from memgp.tasks.examples.source import names_examples
from memgp.tasks.examples.task import FILE_KEYS
from memgp.tasks.files import read_text
from memgp.tasks.options import Option
from memgp.tasks.registry import task_to_data
from memgp.tasks.task import SEED

from ..options import refuse_unjudged_actions, with_files_read

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("plans").glob("*.toml"))}
RUNS = Option(20, "Runs in each cell", 1, 10_000)
_TEST_SIZE = Option(1, "A further size to test at", 1, 100_000)
MAX_CELLS, MAX_RUNS = 1000, 100_000
# Keys whose lists are not axes of the grid.
_PER_CELL = ("runs", "seeds", "test_at")
_WORD_IN_NAMES = {"neat_config": "config", "tuning": "set"}
_SETTINGS = [key for key in Settings.rules() if key != "seed"]
# The settings that name a cell's learner.
_LEARNER = ("method", "memory", "ops", "search")


@dataclass(frozen=True)
class Cell:
    """Plain data, so that it can be stored, compared and sent to a worker. `test_at` are further test sizes."""

    name: str
    title: str
    task: dict[str, Any]
    settings: dict[str, Any]
    seeds: list[int]
    test_at: list[int]

    @property
    def learner(self) -> str:
        return _learner(self.settings)

    @property
    def name_without_learner(self) -> str:
        return self.name.replace("-" + _folder_name([self.learner]), "")

    @property
    def all_settings(self) -> dict[str, Any]:
        """With those that are stored only when they change something."""
        return {"memory": LIST, "evaluations": None} | self.settings

    @property
    def tuned(self) -> str:
        """The choices of the search that differ from the defaults, as NAME=VALUE."""
        return shown_value("tuning", self.settings.get("tuning")) or ""

    @property
    def budget(self) -> str:
        """In words that are the same for two cells only if their runs may score as many agents."""
        generations, evaluations = self.settings.get("generations"), self.settings.get("evaluations")
        limits = [f"{evaluations:,} evaluations"] if evaluations else []
        if seconds := self.settings.get("seconds"):
            limits.append(f"{seconds:g} seconds")
        if generations:
            size = self.settings.get("population") or "the config's size"
            limits.append(f"{generations:,} generations of {size} ({self.settings['method']})")
        return " or ".join(limits)

    def seeds_for(self, runs: int | None) -> list[int]:
        """The plan's seeds, cut or continued to that many."""
        if runs is None:
            return list(self.seeds)
        next_seed = max(self.seeds) + 1
        return [*self.seeds, *range(next_seed, next_seed + runs)][:runs]


@dataclass(frozen=True)
class Plan:
    """`warning` names the keys that no cell reads. Earlier releases ran such plans, so they are not refused."""

    name: str
    text: str
    cells: list[Cell]
    warning: str = ""


def read_plan(plan: str) -> Plan:
    """The plan in that file, or the built-in one of that name."""
    path = Path(os.path.expanduser(plan))
    if not path.is_file() and re.fullmatch(r"[\w-]+", plan):
        if plan.lower() not in BUILT_IN:
            raise InputError(f"{unknown('plan', plan, BUILT_IN)} Or give the path of a TOML file.")
        path = BUILT_IN[plan.lower()]
    text = read_text(path, 1)
    with about(path):
        cells, unread = _cells(text, path.parent)
    warning = f"Warning: no cell of {path} has a use for {', '.join(unread)}. Check the plan." if unread else ""
    return Plan(path.stem, text, cells, warning)


def _grids(text: str) -> list[dict[str, Any]]:
    """Each grid, with the keys at the top of the file that it does not set itself."""
    try:
        shared = _normal(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML ({str(error)[:200]}).") from None
    grids = _listed(shared.pop("grid", [{}]))
    if not grids or not all(isinstance(grid, dict) for grid in grids):
        raise InputError("write each grid as a table that begins with [[grid]].")
    return [_with_tuning(shared | _normal(grid)) for grid in grids]


def _with_tuning(grid: dict[str, Any]) -> dict[str, Any]:
    """`set` is a list of NAME=VALUE texts, or a table in which each list is an axis. A task's option comes first."""
    if "set" not in grid or any("set" in _options_of(str(name)) for name in _listed(grid.get("task", []))):
        return grid
    chosen = grid.pop("set")
    return grid | {"tuning": _points(_normal(chosen)) if isinstance(chosen, dict) else chosen}


def _cells(text: str, folder: Path) -> tuple[list[Cell], list[str]]:
    """The cells, and the lines that none of them reads."""
    cells: dict[str, Cell] = {}
    given: set[str] = set()
    read: set[str] = set()
    for number, grid in enumerate(_grids(text), 1):
        lines = {key: f"{'set' if key == 'tuning' else key} = {value!r}" for key, value in grid.items()}
        given.update(lines.values())
        with about(f"grid {number}"):
            for cell, keys in _cells_of(grid, folder):
                read.update(lines[key] for key in keys)
                if cells.setdefault(cell.name, cell) != cell:
                    raise InputError(f"the cell {cell.name} stands twice, with other seeds or tests. Keep one.")
        if len(cells) > MAX_CELLS or sum(len(cell.seeds) for cell in cells.values()) > MAX_RUNS:
            raise InputError(f"a plan has at most {MAX_CELLS:,} cells and {MAX_RUNS:,} runs. Split it.")
    return list(cells.values()), sorted(given - read)


def _normal(table: dict[str, Any]) -> dict[str, Any]:
    return {key.lower().replace("-", "_"): value for key, value in table.items()}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _cells_of(grid: dict[str, Any], folder: Path) -> list[tuple[Cell, list[str]]]:
    """Each cell, with the keys that it reads. One that only some tasks or methods have is left out for the others."""
    _check_keys(grid)
    points, seeds = _points(grid), _seeds(grid)
    test_at = [_TEST_SIZE.read("test_at", size) for size in _listed(grid.get("test_at", []))]
    cells = []
    for point in points:
        task = _task_at(point, folder)
        settings = _settings_at(point, task, folder)
        refuse_unjudged_actions(point, settings.method_record.posed(task))
        for size in test_at:
            task.sized(size)  # refuses a size that the task cannot have
        cells.append((_cell(task, settings, seeds, test_at), _keys_read(grid, task, settings.method_record)))
    return cells


def _keys_read(grid: dict[str, Any], task: Task, method: Method) -> list[str]:
    keys = ["task", "seeds" if "seeds" in grid else "runs", *task.rules(), *_settings_read(task, method)]
    if task.wants == "examples":
        keys += FILE_KEYS
    if task.size_option:
        keys.append("test_at")
    return [key for key in keys if key in grid]


def _settings_read(task: Task, method: Method) -> list[str]:
    unread = ["episodes" if task.wants == "reward" else "steps"]
    if method.name not in choosing_methods():
        unread.append("memory")
    return [key for key in _SETTINGS if is_read_by(method, key) and key not in unread]


def _check_keys(grid: dict[str, Any]) -> None:
    if "task" not in grid:
        raise InputError('name a task, such as task = "recall" or task = ["recall", "copy"].')
    options = {key for name in _listed(grid["task"]) for key in _options_of(str(name))}
    known = ["task", "set", *_PER_CELL, *_SETTINGS, *sorted(options)]
    for key in grid:
        if key not in known:
            raise unknown("key", key, known)


def _options_of(name: str) -> Iterable[str]:
    return FILE_KEYS if names_examples(name) else make_task(name).rules()


def _points(grid: dict[str, Any]) -> list[dict[str, Any]]:
    """Every way to take one value from each list."""
    axes = {key: _listed(value) for key, value in grid.items() if key not in _PER_CELL}
    if not 0 < math.prod(map(len, axes.values())) <= MAX_CELLS:
        raise InputError(f"a grid has from 1 to {MAX_CELLS:,} cells, so no list may be empty or that long.")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _seeds(grid: dict[str, Any]) -> list[int]:
    if "seeds" not in grid:
        return list(range(RUNS.read("runs", grid.get("runs", RUNS.default))))
    seeds = list(dict.fromkeys(SEED.read("seeds", seed) for seed in _listed(grid["seeds"])))
    RUNS.read("the number of seeds", len(seeds))
    return seeds


def _task_at(point: dict[str, Any], folder: Path) -> Task:
    """The paths of examples start from the plan's folder."""
    if names_examples(str(point["task"])):
        reading: dict[str, Any] = {key: str(value) for key, value in point.items() if key in FILE_KEYS}
        test = reading.pop("test", None)
        return read_examples(folder / str(point["task"]), test=test and folder / test, **reading)
    task = make_task(str(point["task"]))
    return task.replace(**{key: value for key, value in point.items() if key in task.rules()})


def _settings_at(point: dict[str, Any], task: Task, folder: Path) -> Settings:
    if Settings(method=point.get("method")).method not in (None, *choosing_methods()):
        point = point | {"memory": None}
    method = Settings(method=point.get("method"), memory=point.get("memory")).resolved(task).method_record
    chosen = {key: value for key, value in point.items() if key in _settings_read(task, method)}
    return Settings(**with_files_read(Settings.rules(), chosen, folder)).resolved(task)


def _cell(task: Task, settings: Settings, seeds: list[int], test_at: list[int]) -> Cell:
    data = {key: value for key, value in settings.to_data().items() if key != "seed"}
    usual = Settings(method=settings.method, memory=settings.memory).resolved(task).to_data()
    stated = {key: value for key, value in data.items() if key not in _LEARNER and value is not None}
    unusual = [_label(key, value) for key, value in stated.items() if value != usual.get(key)]
    name = _folder_name([str(task).replace(" -", " minus"), _learner(data), *unusual])
    return Cell(name, ", ".join([str(task), *unusual]), task_to_data(task), data, seeds, test_at)


def _label(setting: str, value: Any) -> str:
    return f"{_WORD_IN_NAMES.get(setting, setting)} {shown_value(setting, value)}"


def shown_value(setting: str, value: Any) -> Any:
    """A file's text is shown as its digest, and the search's choices by those that are unusual."""
    if setting == "tuning":
        return value and str(read_tuning(value))
    rule = Settings.rules().get(setting)
    return _digest(str(value))[:6] if value and rule and rule.is_file else value


def _folder_name(words: list[str]) -> str:
    name = re.sub(r"[^\w.]+", "-", " ".join(words).lower())
    if len(name.encode()) < 200:
        return name
    return f"{name[:40]}-{_digest(name)[:12]}"


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def _learner(settings: dict[str, Any]) -> str:
    return " ".join(settings[key] for key in _LEARNER if key in settings)
