"""One run of a study, as a worker does it: plain data in, the champion file's text out."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

from memgp.champions import Champion, Training
from memgp.champions.champion import champion_text
from memgp.engine import Settings
from memgp.engine.objectives.forecast import assess
from memgp.engine.runtime.execution import affordable
from memgp.tasks import Task
from memgp.tasks.registry import task_from_data
from memgp.tasks.series.forecast import Forecast

from ..worker import Inbox
from .plan import Cell

_LONGER_EPISODES = 50
_warm_cells: set[str] = set()


def run_once(request: Any, inbox: Inbox) -> Iterator[str]:
    cell, seed = Cell(**request["cell"]), request["seed"]
    task = task_from_data(cell.task)
    settings = Settings.from_stored(cell.settings | {"seed": seed})
    _warm_up(cell.name, task, settings)
    started, training = time.process_time(), Training(task, settings)
    spent = [report.evaluations for report in training]
    cpu_seconds = round(time.process_time() - started, 3)
    champion = training.champion()
    record = {
        "cell": cell.name,
        "seed": seed,
        "nodes": champion.nodes,
        "memories": champion.memories,
        "cpu_seconds": cpu_seconds,
        "spent": spent,
        "verdict": champion.record["verdict"]["status"],
        "tests": {str(size): _success_at(size, champion, seed) for size in cell.test_at if task.size_option},
    }
    if task.wants == "forecast":
        record |= _forecast_record(champion)
    yield champion_text(replace(champion, record=champion.record | {"study": record}))


def _warm_up(cell: str, task: Task, settings: Settings) -> None:
    """One generation loads the libraries and the kernels, so that a run's time is that of its search."""
    if cell not in _warm_cells:
        _warm_cells.add(cell)
        next(iter(Training(task, settings)))


def _success_at(size: int, champion: Champion, seed: int) -> float:
    task = champion.task.sized(size)
    return replace(champion, task=task).test(affordable(task, _LONGER_EPISODES), seed).success


def _forecast_record(champion: Champion) -> dict[str, Any]:
    task = cast(Forecast, champion.task)
    assessment = assess(champion.agent.compile(task), task)
    return {"nmse": assessment.nmse["champion"], "predicted": assessment.predicted}
