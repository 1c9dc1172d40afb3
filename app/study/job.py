"""One run of a study, as a worker does it: plain data in, the champion file's text out."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from memgp.champions import train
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
    longer = {str(size): replace(champion, task=champion.task.sized(size)) for size in cell.test_at}
    record = {
        "cell": cell.name,
        "seed": seed,
        "nodes": champion.nodes,
        "verdict": champion.record["verdict"]["status"],
        "tests": {size: c.test(affordable(c.task, _LONGER_EPISODES), seed).success for size, c in longer.items()},
    }
    if isinstance(task, Forecast):
        assessment = assess(champion.agent.compile(task), task)
        record |= {"nmse": assessment.nmse["champion"], "predicted": assessment.predicted}
    yield champion_text(replace(champion, record=champion.record | {"study": record}))
