"""One run of a study, as a worker does it: plain data in, the champion file's text out."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

from memgp.champions import Champion, train
from memgp.champions.champion import champion_text
from memgp.engine.objectives.forecast import assess
from memgp.engine.runtime.execution import affordable
from memgp.engine.search.settings import LIST
from memgp.tasks.registry import task_from_data
from memgp.tasks.series.forecast import Forecast

from ..worker import Inbox
from .plan import Cell

_LONGER_EPISODES = 50


def run_once(request: Any, inbox: Inbox) -> Iterator[str]:
    cell, seed = Cell(**request["cell"]), request["seed"]
    task = task_from_data(cell.task)
    champion = train(task, **{"memory": LIST} | cell.settings, seed=seed)
    record = {
        "cell": cell.name,
        "seed": seed,
        "nodes": champion.nodes,
        "verdict": champion.record["verdict"]["status"],
        "tests": {str(size): _success_at(size, champion, seed) for size in cell.test_at},
    }
    if task.wants == "forecast":
        record |= _forecast_record(champion)
    yield champion_text(replace(champion, record=champion.record | {"study": record}))


def _success_at(size: int, champion: Champion, seed: int) -> float:
    task = champion.task.sized(size)
    return replace(champion, task=task).test(affordable(task, _LONGER_EPISODES), seed).success


def _forecast_record(champion: Champion) -> dict[str, Any]:
    task = cast(Forecast, champion.task)
    assessment = assess(champion.agent.compile(task), task)
    return {"nmse": assessment.nmse["champion"], "predicted": assessment.predicted}
