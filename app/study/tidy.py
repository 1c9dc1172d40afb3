"""A study as tidy tables: a row for each run or generation, and a column for each variable."""

from collections.abc import Iterator, Sequence
from typing import Any

from memgp.engine.search.settings import LIST

from .plan import Cell, shown_value
from .result import Result

_RESULTS = ("cell", "seed", "success", "generations", "evaluations", "solved_after", "fitness", "nodes", "verdict")
_ABOUT = ("nmse", "task", "method", "memories", "cpu_seconds")
_RETURNS = ("mean_return", "return_std", "environment_steps")
_NOT_OPTIONS = ("name", "spaces", "columns", "source")
CURVE_HEADER = ("cell", "seed", "generation", "best", "mean", "success", "evaluations")


class RunsTable:
    """The columns of the first release come first, in their order. Then come the settings, then the options."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self._sizes = sorted({size for cell in cells for size in cell.test_at})
        self._held_out = ("accuracy", "rmse") if any("source" in cell.task for cell in cells) else ()
        self._settings = _keys([cell.all_settings for cell in cells], but=("method", "tuning"))
        self._tuned = ("set",) if any(cell.tuned for cell in cells) else ()
        self._options = _keys([cell.task for cell in cells], but=_NOT_OPTIONS)

    @property
    def header(self) -> list[str]:
        names = [*_RESULTS, *(f"success_at_{size}" for size in self._sizes), *_ABOUT, *_RETURNS, *self._held_out]
        # The setting `evaluations` is the budget, and the result of that name is what was spent.
        for prefix, keys in (("setting", [*self._settings, *self._tuned]), ("option", self._options)):
            names += [f"{prefix}_{key}" if key in names else key for key in keys]
        return names

    def row(self, cell: Cell, run: Result) -> list[object]:
        return [
            *(getattr(run, column) for column in _RESULTS),
            *(run.tests.get(str(size)) for size in self._sizes),
            " ".join(map(str, run.nmse.values())),
            cell.task.get("name"),
            cell.settings["method"],
            run.chosen,
            run.cpu_seconds,
            *(getattr(run, column) for column in _RETURNS),
            *(run.held_out.get(measure) for measure in self._held_out),
            *(shown_value(key, cell.all_settings.get(key)) for key in self._settings),
            *(cell.tuned for _ in self._tuned),
            *(_options_in_use(cell).get(key) for key in self._options),
        ]


def _options_in_use(cell: Cell) -> dict[str, Any]:
    """An agent that chooses its memory is judged on its answers, although its task holds the default fitness."""
    if "fitness" in cell.task and cell.all_settings["memory"] != LIST:
        return cell.task | {"fitness": "outcome"}
    return cell.task


def _keys(tables: list[dict[str, Any]], but: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys(key for table in tables for key in table if key not in but))


def spent_by_generation(cell: Cell, run: Result) -> list[int]:
    """The evaluations after each generation. Of an older run they are known only if every generation was whole."""
    population = cell.settings.get("population")
    if not run.spent and isinstance(population, int) and run.evaluations == population * run.generations:
        return [population * generation for generation in range(1, len(run.curve.success) + 1)]
    return run.spent if len(run.spent) == len(run.curve.success) else []


def curve_rows(cell: Cell, run: Result) -> Iterator[tuple[object, ...]]:
    curve, spent = run.curve, spent_by_generation(cell, run)
    for index, point in enumerate(zip(curve.best, curve.mean, curve.success, strict=False)):
        yield run.cell, run.seed, index + 1, *point, spent[index] if spent else None
