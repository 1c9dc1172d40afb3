"""A study's folder. Each run is one champion file, written whole; every table is made from those."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from memgp.champions import verify
from memgp.champions.champion import FORMAT as CHAMPION_FORMAT
from memgp.champions.champion import parse_champion
from memgp.champions.exchange.traces import to_csv
from memgp.champions.training import solved_after
from memgp.engine.runtime.data import parse_document, to_json, typed
from memgp.engine.search.tuning import Tuning
from memgp.tasks import InputError
from memgp.tasks.errors import about
from memgp.tasks.files import read_text, write_text
from memgp.tasks.registry import source_of, task_types
from memgp.tasks.task import is_built_in

from .plan import Cell, Plan
from .result import Result
from .tidy import CURVE_HEADER, RunsTable, curve_rows

FORMAT = 1


@dataclass(frozen=True)
class _Identity:
    name: str
    cells: list[Cell]
    # Digests of the files of the user's tasks, which are part of the plan.
    task_code: dict[str, str]


class Study:
    def __init__(self, folder: Path, identity: _Identity) -> None:
        self.folder, self.name, self.cells, self._identity = folder, identity.name, identity.cells, identity
        self.results: dict[str, dict[int, Result]] = {cell.name: {} for cell in self.cells}
        self._table = RunsTable(self.cells)
        self.errors: dict[tuple[str, int], str] = {}
        for cell in self.cells:
            for path in (folder / "champions" / cell.name).glob("seed-*.json"):
                with suppress(InputError):  # a damaged file counts as a run still to do
                    self._take(read_text(path), cell)

    @classmethod
    def open(cls, folder: str | Path) -> Self:
        path = Path(os.path.expanduser(folder)) / "study.json"
        if not path.is_file():
            raise InputError(f"{path.parent}: this is not a study's folder, which holds a study.json.")
        text = read_text(path)
        with about(path):
            identity = typed(parse_document(text, "study", FORMAT), _Identity)
            for cell in identity.cells:
                if not _is_sound(cell):
                    raise InputError("a cell is damaged. Start the study again in a new folder.")
        return cls(path.parent, identity)

    @classmethod
    def start(cls, plan: Plan, folder: str | Path) -> Self:
        """Begin the plan in that folder, or go on with it if it is there already."""
        folder, identity = Path(os.path.expanduser(folder)), _Identity(plan.name, plan.cells, _task_code(plan.cells))
        if (folder / "study.json").exists():
            study = cls.open(folder)
            if _comparable(study.cells) != _comparable(plan.cells):
                raise InputError(
                    f"{folder} holds the results of another plan, kept in its plan.toml. Choose a new folder."
                )
            return study
        _refuse_to_overwrite(folder, plan)
        write_text(folder / "plan.toml", plan.text)
        write_text(folder / "study.json", to_json({"format": FORMAT, "kind": "study", **asdict(identity)}, indent=1))
        return cls(folder, identity)

    def missing(self, runs: int | None = None, only: list[str] | None = None) -> list[tuple[Cell, int]]:
        """The runs still to do, seed by seed, in the cells whose names hold every word of `only`."""
        cells = [cell for cell in self.cells if all(_has_word(cell, word) for word in only or ())]
        if not cells:
            raise InputError(f"no cell's name has {' and '.join(only or ())}. One name is {self.cells[0].name}.")
        wanted = [(at, cell, seed) for cell in cells for at, seed in enumerate(cell.seeds_for(runs))]
        jobs = [
            (cell, seed)
            for _, cell, seed in sorted(wanted, key=lambda job: job[0])
            if seed not in self.results[cell.name]
        ]
        if _task_code(self.cells) != self._identity.task_code:
            raise InputError(
                f"{self.folder} was begun with another version of your task's file, or with one that is not loaded. "
                "Name that file with --task-file, or choose a new folder."
            )
        return jobs

    def champion_path(self, cell: str, seed: int) -> Path:
        return self.folder / "champions" / cell / f"seed-{seed}.json"

    def _take(self, champion_text: str, cell: Cell) -> Result:
        data = parse_document(champion_text, "champion", CHAMPION_FORMAT)
        result = typed(
            {**typed(data.get("training"), dict[str, Any]), **typed(data.get("study"), dict[str, Any])}, Result
        )
        if result.cell != cell.name or not result.curve.success:
            raise InputError("this champion is of another cell.")
        if result.verdict == "proven" and not _of_built_in_task(cell):
            result = replace(result, verdict=_verified_again(champion_text))
        # A return was judged against its target when it was stored. An earlier release did not look at the success.
        passes_test = result.mean_return is not None or result.success == 100
        result = replace(result, solved_after=solved_after(result.solved_after, passes_test, result.verdict))
        # Replaced, not changed, since the app reads the results from another thread.
        self.results[cell.name] = self.results[cell.name] | {result.seed: result}
        return result

    def add(self, cell: Cell, seed: int, champion_text: str) -> None:
        write_text(self.champion_path(cell.name, seed), champion_text)
        result = self._take(champion_text, cell)
        self.errors.pop((cell.name, seed), None)
        with open(self.folder / "runs.csv", "a", encoding="utf-8", newline="") as file:
            file.write(to_csv([self._table.row(cell, result)]))

    def runs_of(self, cell: Cell) -> list[Result]:
        return [result for _, result in sorted(self.results[cell.name].items())]

    def _all(self) -> Iterator[tuple[Cell, Result]]:
        return ((cell, result) for cell in self.cells for result in self.runs_of(cell))

    def write_runs(self) -> None:
        rows = [self._table.row(cell, result) for cell, result in self._all()]
        write_text(self.folder / "runs.csv", to_csv([self._table.header, *rows]))

    def write_curves(self) -> None:
        rows = [row for cell, result in self._all() for row in curve_rows(cell, result)]
        write_text(self.folder / "curves.csv", to_csv([CURVE_HEADER, *rows]))


def _comparable(cells: list[Cell]) -> dict[str, Cell]:
    """An earlier release stored no `tuning`, which stands for the defaults."""
    usual = {"tuning": asdict(Tuning())}
    return {cell.name: replace(cell, settings=usual | cell.settings) for cell in cells}


def _is_sound(cell: Cell) -> bool:
    stays_in_folder = Path(cell.name).name == cell.name and cell.name != ".."
    return stays_in_folder and bool(cell.seeds) and "method" in cell.settings


def _has_word(cell: Cell, word: str) -> bool:
    return f"-{word.lower()}-" in f"-{cell.name}-"


def _refuse_to_overwrite(folder: Path, plan: Plan) -> None:
    for name in ("plan.toml", "runs.csv", "curves.csv", "report.md", "champions", "figures", "tables"):
        if not (folder / name).exists():
            continue
        is_this_plan = name == "plan.toml" and read_text(folder / name) == plan.text
        if not is_this_plan:
            raise InputError(f"{folder} holds a {name} that is not this study's. Choose a new folder.")


def _of_built_in_task(cell: Cell) -> bool:
    kind = task_types().get(str(cell.task.get("name")))
    return kind is not None and is_built_in(kind)


def _verified_again(champion_text: str) -> str:
    """A stored proof on a user's task does not count. If the task is not loaded, nothing is known."""
    try:
        return verify(parse_champion(champion_text, "champion")).status
    except InputError:
        return "unknown"


def _task_code(cells: list[Cell]) -> dict[str, str]:
    sources = {str(cell.task.get("name")): source_of(str(cell.task.get("name"))) for cell in cells}
    return {name: sha256(source.encode()).hexdigest() for name, source in sources.items() if source}
