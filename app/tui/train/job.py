"""Training as the worker process does it: snapshots out on a timer, and `pause`, `go` and `stop` in."""

import time
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any, TypedDict

from memgp.champions import Library, Training
from memgp.champions.success import with_stored_success
from memgp.champions.training import why_unsolvable
from memgp.engine import Settings
from memgp.tasks import InputError
from memgp.tasks.registry import task_from_data

from ...words import COMPILING, checks_passed, ending, overturned
from ...worker import Inbox

TRAINING = "Training"
# A generation may take only a few milliseconds.
_SNAPSHOT_SECONDS = 0.25
_MOST_POINTS = 300


class Snapshot(TypedDict, total=False):
    """Only the keys that have changed."""

    status: str
    warning: str
    generation: int
    evaluations: int
    environment_steps: int
    # Rows of generation, best, mean and success.
    curve: list[list[float]]
    # The best agent so far, as its `to_data` gives it.
    agent: Any
    # The champion's file, once the run is over.
    path: str


def train_for_app(request: Any, inbox: Inbox) -> Iterator[Snapshot]:
    checkpoint, settings = Path(request["checkpoint"]), Settings.from_stored(request["settings"])
    if settings.method_record.must_compile():
        yield Snapshot(status=COMPILING)
    if "task" in request:
        training = Training(task_from_data(request["task"]), settings, checkpoint=checkpoint)
    else:
        training = Training.resume(
            checkpoint,
            generations=settings.generations,
            evaluations=settings.evaluations,
            steps=settings.steps,
            stop=settings.stop,
        )
    yield Snapshot(warning=why_unsolvable(training.task, training.settings) or "")
    library = Library(request["library"])
    try:
        stopped = yield from _train(training, inbox)
    except InputError:
        if training.report:
            yield from _save(training, library, checkpoint, stopped=True)
        raise
    yield from _save(training, library, checkpoint, stopped)


def _train(training: Training, inbox: Inbox) -> Generator[Snapshot, None, bool]:
    """Ends with whether the user stopped it."""
    next_snapshot = 0.0
    for _ in training:
        word = _latest_word(inbox, "go")
        while word == "pause":
            training.save_checkpoint()
            yield _snapshot(training, "Paused")
            word, next_snapshot = _latest_word(inbox, inbox.get()), 0.0
        if word == "stop":
            training.save_checkpoint()
            return True
        if time.monotonic() >= next_snapshot:
            yield _snapshot(training, TRAINING)
            next_snapshot = time.monotonic() + _SNAPSHOT_SECONDS
    return False


def _latest_word(inbox: Inbox, word: str) -> str:
    """Nothing overrules `stop`."""
    while word != "stop" and not inbox.empty():
        word = inbox.get()
    return word


def _save(training: Training, library: Library, checkpoint: Path, stopped: bool) -> Iterator[Snapshot]:
    yield _snapshot(training, "Testing the champion ...")
    champion = training.champion()
    path = library.add(with_stored_success(champion))
    solved = champion.record["training"]["solved_after"] is not None
    if solved and not stopped and training.settings.stop:
        checkpoint.unlink(missing_ok=True)
    if training.report and training.report.solved and not solved:
        yield Snapshot(warning=overturned(champion))
    elif not stopped and (checked := checks_passed(champion)):
        yield Snapshot(warning=checked)
    yield Snapshot(status="Stopped" if stopped else ending(champion), path=str(path))


def _snapshot(training: Training, status: str) -> Snapshot:
    report, curve = training.report, training.curve
    assert report
    last, stride = report.generation - 1, 1 + report.generation // _MOST_POINTS
    return Snapshot(
        status=status,
        generation=report.generation,
        evaluations=report.evaluations,
        environment_steps=training.environment_steps,
        curve=[[at + 1, *(values[at] for values in curve.values())] for at in [*range(0, last, stride), last]],
        agent=report.champion.to_data(),
    )
