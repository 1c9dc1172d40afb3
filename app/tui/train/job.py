"""Training as the worker process does it: snapshots out on a timer, and `pause`, `go` and `stop` in."""

import glob
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict

from memgp.champions import Champion, Library, Training, load, train
from memgp.champions.champion import changed_since_scored
from memgp.champions.front import KEY as FRONT
from memgp.champions.library import RUN, SET
from memgp.champions.success import with_stored_success
from memgp.champions.training import why_unsolvable
from memgp.champions.trash import Trash
from memgp.engine import Settings
from memgp.engine.search.method import method_named
from memgp.tasks import InputError, make_task
from memgp.tasks.registry import task_from_data

from ...outlook import outlook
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
    seconds: float
    # The generations at which the search began anew.
    restarts: list[int]
    # As a champion's file holds it.
    front: list[dict[str, Any]]
    # Rows of generation, best, mean and success.
    curve: list[list[float]]
    # The best agent so far, as its `to_data` gives it.
    agent: Any
    # The champion's file, once the run is over.
    path: str


def warm_up(request: None, inbox: Inbox) -> Iterator[Snapshot]:
    """Compile the search for rules, which is the slowest to compile."""
    if method_named("trees", chooses_memory=True).must_compile():
        yield Snapshot(status=COMPILING)
        train(make_task("reverse-string", length=5), generations=2)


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
            seconds=settings.seconds,
            stop=settings.stop,
        )
    yield Snapshot(warning=why_unsolvable(training.task, training.settings) or "")
    try:
        stopped = yield from _train(training, inbox)
    except InputError:
        if training.report:
            yield from _save(training, request, stopped=True)
        raise
    yield from _save(training, request, stopped)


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


def _save(training: Training, request: Any, stopped: bool) -> Iterator[Snapshot]:
    yield _snapshot(training, "Testing the champion ...")
    champion, checkpoint = training.champion(), Path(request["checkpoint"])
    labels = {RUN: checkpoint.stem} | ({SET: request["set"]} if "set" in request else {})
    champion = replace(champion, record=champion.record | labels)
    path = _keep(with_stored_success(champion), Library(request["library"]))
    solved = champion.record["training"]["solved_after"] is not None
    if solved and not stopped and training.settings.stop:
        checkpoint.unlink(missing_ok=True)
    if training.report and training.report.solved and not solved:
        yield Snapshot(warning=overturned(champion))
    elif not stopped and (remark := checks_passed(champion) or _advice(training)):
        yield Snapshot(warning=remark)
    yield Snapshot(status="Stopped" if stopped else ending(champion), path=str(path))


def _advice(training: Training) -> str:
    return "" if why_unsolvable(training.task, training.settings) else outlook(training)


def _keep(champion: Champion, library: Library) -> Path:
    """It takes the place of the same run's earlier champion, unless that was renamed or changed."""
    for path in library.folder.glob(f"{glob.escape(champion.name)}*.json"):
        with suppress(InputError):
            earlier = load(path)
            if earlier.record.get(RUN) == champion.record[RUN] and not changed_since_scored(earlier):
                Trash(library).delete([path])
    return library.add(champion)


def _snapshot(training: Training, status: str) -> Snapshot:
    report, curve = training.report, training.curve
    assert report
    last, stride = report.generation - 1, 1 + report.generation // _MOST_POINTS
    return Snapshot(
        status=status,
        generation=report.generation,
        evaluations=report.evaluations,
        environment_steps=training.environment_steps,
        seconds=training.seconds,
        restarts=training.restarts,
        front=training._front_record().get(FRONT, []),
        curve=[[at + 1, *(values[at] for values in curve.values())] for at in [*range(0, last, stride), last]],
        agent=report.champion.to_data(),
    )
