"""A plan: a short TOML file that spans a grid of tasks, options, methods and seeds."""

import math
import os
import re
import tomllib
from dataclasses import dataclass
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Any

from memgp.engine import Settings
from memgp.engine.search.settings import is_read_by
from memgp.tasks import InputError, Task, make_task
from memgp.tasks.errors import about, unknown
from memgp.tasks.files import read_text
from memgp.tasks.options import Option
from memgp.tasks.registry import task_to_data
from memgp.tasks.task import SEED

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("plans").glob("*.toml"))}
RUNS = Option(20, "Runs in each cell", 1, 10_000)
MAX_CELLS, MAX_RUNS = 1000, 100_000
# Keys whose lists are not axes of the grid.
_PER_CELL = ("runs", "seeds", "test_at")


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

    def seeds_for(self, runs: int | None) -> list[int]:
        """The plan's seeds, cut or continued to that many."""
        following = range(max(self.seeds) + 1, max(self.seeds) + 1 + (runs or 0))
        return [*self.seeds, *following][:runs]


@dataclass(frozen=True)
class Plan:
    name: str
    text: str
    cells: list[Cell]


def read_plan(plan: str) -> Plan:
    """The plan in that file, or the built-in one of that name."""
    path = Path(os.path.expanduser(plan))
    if not path.is_file() and re.fullmatch(r"[\w-]+", plan):
        if plan.lower() not in BUILT_IN:
            raise InputError(f"{unknown('plan', plan, BUILT_IN)} Or give the path of a TOML file.")
        path = BUILT_IN[plan.lower()]
    text = read_text(path, 1)
    with about(path):
        return Plan(path.stem, text, _cells(text, path.parent))


def _cells(text: str, folder: Path) -> list[Cell]:
    try:
        shared = _normal(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML ({str(error)[:200]}).") from None
    grids = shared.pop("grid", [{}])
    grids = grids if isinstance(grids, list) else [grids]
    if not grids or not all(isinstance(grid, dict) for grid in grids):
        raise InputError("write each grid as a table that begins with [[grid]].")
    cells: dict[str, Cell] = {}
    for number, grid in enumerate(grids, 1):
        with about(f"grid {number}"):
            for cell in _grid(shared | _normal(grid), folder):
                if cells.setdefault(cell.name, cell) != cell:
                    raise InputError(f"the cell {cell.name} stands twice, with other seeds or tests. Keep one.")
        if len(cells) > MAX_CELLS or sum(len(cell.seeds) for cell in cells.values()) > MAX_RUNS:
            raise InputError(f"a plan has at most {MAX_CELLS:,} cells and {MAX_RUNS:,} runs. Split it.")
    return list(cells.values())


def _normal(table: dict[str, Any]) -> dict[str, Any]:
    return {key.lower().replace("-", "_"): value for key, value in table.items()}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _grid(grid: dict[str, Any], folder: Path) -> list[Cell]:
    """A key that only some of the grid's tasks or methods have is left out for the others."""
    if "task" not in grid:
        raise InputError('name a task, such as task = "recall" or task = ["recall", "copy"].')
    settings_keys = [key for key in Settings.rules() if key != "seed"]
    options = {key for name in _listed(grid["task"]) for key in make_task(str(name)).rules()}
    for key in grid.keys() - {"task", *_PER_CELL, *settings_keys, *options}:
        raise unknown("key", key, ["task", *_PER_CELL, *settings_keys, *sorted(options)])
    axes = {key: _listed(value) for key, value in grid.items() if key not in _PER_CELL}
    if not 0 < math.prod(map(len, axes.values())) <= MAX_CELLS:
        raise InputError(f"a grid has from 1 to {MAX_CELLS:,} cells, so no list may be empty or that long.")
    if "seeds" in grid:
        seeds = list(dict.fromkeys(SEED.read("seeds", seed) for seed in _listed(grid["seeds"])))
        RUNS.read("the number of seeds", len(seeds))
    else:
        seeds = list(range(RUNS.read("runs", grid.get("runs", RUNS.default))))
    cells = []
    for values in product(*axes.values()):
        point = dict(zip(axes, values, strict=True))
        task = make_task(str(point["task"]))
        task = task.replace(**{key: value for key, value in point.items() if key in task.rules()})
        method = Settings(method=point.get("method"), memory=point.get("memory")).resolved(task).method_record
        chosen = {key: value for key, value in point.items() if key in settings_keys and is_read_by(method, key)}
        if "neat_config" in chosen:
            chosen["neat_config"] = read_text(folder / str(chosen["neat_config"]), 1)
        test_at = [Option(1, "", 1, 100_000).read("test_at", size) for size in _listed(grid.get("test_at", []))]
        for size in test_at:
            task.sized(size)
        cells.append(_cell(task, Settings(**chosen).resolved(task), seeds, test_at))
    return cells


def _cell(task: Task, settings: Settings, seeds: list[int], test_at: list[int]) -> Cell:
    data = {key: value for key, value in settings.to_data().items() if key != "seed"}
    usual = Settings(method=settings.method, memory=settings.memory).resolved(task).to_data()
    special = [
        f"config {sha256(value.encode()).hexdigest()[:6]}" if key == "neat_config" else f"{key} {value}"
        for key, value in data.items()
        if key not in ("search", "ops", "memory") and value != usual.get(key)
    ]
    words = " ".join([str(task).replace(" -", " minus"), _learner(data), *special])
    name = re.sub(r"[^\w.]+", "-", words.lower())
    name = name if len(name.encode()) < 200 else f"{name[:40]}-{sha256(name.encode()).hexdigest()[:12]}"
    return Cell(name, ", ".join([str(task), *special]), task_to_data(task), data, seeds, test_at)


def _learner(settings: dict[str, Any]) -> str:
    return " ".join(settings[key] for key in ("method", "memory", "ops", "search") if key in settings)
