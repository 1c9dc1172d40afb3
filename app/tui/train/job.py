"""Training as the worker process does it: snapshots out on a timer, and `pause`, `go` and `stop` in."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypedDict

from memgp.champions import Library, Training
from memgp.champions.training import why_unsolvable
from memgp.engine import Settings
from memgp.tasks import InputError
from memgp.tasks.registry import task_from_data

from ...words import COMPILING, OVERTURNED, ending
from ...worker import Inbox

_SNAPSHOT_SECONDS = 0.25
_MOST_POINTS = 300


class Snapshot(TypedDict, total=False):
    """Only the keys that have changed."""

    status: str
    task: str
    warning: str
    generation: int
    budget: int
    evaluations: int
    # Rows of generation, best, mean and success.
    curve: list[list[float]]
    formulas: dict[str, str]
    nodes: int
    path: str


def train_for_app(request: Any, inbox: Inbox) -> Iterator[Snapshot]:
    checkpoint = Path(request["checkpoint"])
    if "task" in request:
        training = Training(
            task_from_data(request["task"]), Settings.from_data(request["settings"]), checkpoint=checkpoint
        )
    else:
        training = Training.resume(checkpoint, generations=request["generations"], stop=request["stop"])
    yield Snapshot(task=str(training.task), warning=why_unsolvable(training.task, training.settings) or "")
    if training.settings.method_record.must_compile():
        yield Snapshot(status=COMPILING)
    word, next_snapshot, trouble = "go", 0.0, None
    try:
        for _ in training:
            while word == "pause" or not inbox.empty():
                if word == "pause" and inbox.empty():
                    yield _snapshot(training, "Paused")
                word = inbox.get()
                if word == "stop":
                    break
            if word == "stop":
                training.save_checkpoint()
                break
            if time.monotonic() >= next_snapshot:
                yield _snapshot(training, "Training")
                next_snapshot = time.monotonic() + _SNAPSHOT_SECONDS
    except InputError as error:
        if training.report is None:
            raise
        word, trouble = "stop", error
    champion = training.champion()
    path = Library(request["library"]).add(champion)
    solved = champion.record["training"]["solved_after"] is not None
    if solved and word != "stop" and training.settings.stop:
        checkpoint.unlink(missing_ok=True)
    if training.report and training.report.solved and not solved:
        yield Snapshot(warning=OVERTURNED)
    status = "Stopped" if word == "stop" else ending(champion)
    yield _snapshot(training, status) | Snapshot(path=str(path))
    if trouble:
        raise trouble


def _snapshot(training: Training, status: str) -> Snapshot:
    report, curve = training.report, training.curve
    assert report
    places = [*range(0, report.generation - 1, 1 + report.generation // _MOST_POINTS), report.generation - 1]
    return Snapshot(
        status=status,
        generation=report.generation,
        budget=training.budget,
        evaluations=report.evaluations,
        curve=[[at + 1, *(values[at] for values in curve.values())] for at in places],
        formulas=report.champion.formulas(training.task),
        nodes=report.champion.size,
    )
