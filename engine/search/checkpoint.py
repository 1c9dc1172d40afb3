"""Checkpoints: JSON from which a run goes on exactly as if it had never stopped."""

from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from memgp.tasks import InputError, Task
from memgp.tasks.errors import about
from memgp.tasks.files import read_text, write_text
from memgp.tasks.registry import task_from_data, task_to_data

from ..runtime.data import parse_document, to_json, typed
from .history import History
from .learner import FrontRow
from .method import read_agent_of
from .ops import SETS
from .reviewer import Check
from .run import Curve, Report, Run
from .settings import Settings

FORMAT = 3
# A checkpoint without these settings is written as format 1, which earlier releases read.
_SINCE_FORMAT_2 = {"memory", "evaluations", "start"}
MAX_MEGABYTES = 500


@dataclass(frozen=True)
class _Stored:
    task: dict[str, Any]
    settings: dict[str, Any]
    evaluations: int
    solved_after: int | None
    curve: Curve
    champion: Any
    learner: Any
    history: History = field(default_factory=History)
    # Each row's fitness and agent.
    front: list[tuple[float | str, Any]] = field(default_factory=list)


def save_checkpoint(run: Run, path: str | Path) -> None:
    assert run.report, "a run has no state before its first generation"
    stored = _Stored(
        task_to_data(run.task) | run.task.checkpoint_options,
        run.settings.to_data(),
        run.report.evaluations,
        run.solved_after,
        run.curve,
        run.report.champion.to_data(),
        run.learner.save(),
        # The time is kept only under a budget of seconds, so that any other run writes the same file every time.
        run.history if run.settings.seconds else replace(run.history, seconds=0.0),
        [(row.fitness, row.agent.to_data()) for row in run.report.front],
    )
    body = vars(stored) | {"curve": asdict(run.curve), "history": asdict(stored.history)}
    if stored.history == History():
        del body["history"], body["front"]
    version = 2 if stored.settings.keys() & _SINCE_FORMAT_2 or run.settings.ops not in SETS else 1
    version = max(
        version, FORMAT if run.settings.seconds else 1, run.task.first_format, stored.learner.get("format", 1)
    )
    write_text(path, to_json({"format": version, "kind": "checkpoint", **body}))


class Checkpoint:
    """A checkpoint as read from its file. Reading it loads no training code."""

    def __init__(self, path: str | Path) -> None:
        self.path = path
        text = read_text(path, MAX_MEGABYTES)
        with about(path):
            document = parse_document(text, "checkpoint", FORMAT)
            self._stored = stored = typed(document, _Stored)
            task = task_from_data(stored.task)
            self.settings = Settings.from_stored(stored.settings).resolved(task)
            self.task: Task = self.settings.method_record.posed(task)
            self.curve = curve = stored.curve
            if not len(curve.best) == len(curve.mean) == len(curve.success) > 0:
                raise InputError("its curve is damaged. Start the run again.")
            read_agent = partial(read_agent_of, self.settings.method_record, document["format"])
            champion = read_agent(stored.champion, self.task)
            rows = [(_number(fitness), read_agent(agent, self.task)) for fitness, agent in stored.front]
            front = tuple(FrontRow(agent.size, fitness, agent) for fitness, agent in rows)
            self.history = stored.history
            last = (curve.best[-1], curve.mean[-1], curve.success[-1])
            solved, restarts = bool(stored.solved_after), len(self.history.restarts)
            self.report = Report(len(curve.best), stored.evaluations, *last, solved, champion, front, restarts)

    def resume(
        self,
        generations: int | None,
        stop: bool | None,
        check: Check | None,
        evaluations: int | None = None,
        steps: int | None = None,
        seconds: float | None = None,
    ) -> Run:
        """The run, with a new budget or a new rule for stopping if they are given."""
        settings = self.settings if stop is None else replace(self.settings, stop=stop)
        if any(limit is not None for limit in (generations, evaluations, steps, seconds)):
            settings = replace(settings, generations=generations, evaluations=evaluations, steps=steps, seconds=seconds)
        if seconds is not None and seconds < min(self.history.seconds, self.settings.seconds or 0):
            raise InputError(
                f"{self.path}: the run has taken {self.history.seconds:,.1f} seconds already. "
                "`seconds` is the new total, so give a larger one."
            )
        if evaluations is not None and evaluations < self.report.evaluations:
            raise InputError(
                f"{self.path}: the run has taken {self.report.evaluations:,} evaluations already. "
                "`evaluations` is the new total, so give a larger one."
            )
        if generations is not None and generations < self.report.generation:
            raise InputError(
                f"{self.path}: the run is at generation {self.report.generation} already. "
                "`generations` is the new total, so give a larger one."
            )
        run = Run(self.task, settings, check)
        try:
            run.learner.load(self._stored.learner)
        except (ValueError, LookupError, OverflowError) as error:
            raise InputError(f"{self.path}: the checkpoint is damaged ({error}). Start the run again.") from None
        if steps is not None and steps < run.objective.environment_steps:
            raise InputError(
                f"{self.path}: the run has taken {run.objective.environment_steps:,} steps already. "
                "`steps` is the new total, so give a larger one."
            )
        run.curve, run.report, run.solved_after = self.curve, self.report, self._stored.solved_after
        run.history = self.history
        return run


def _number(stored: float | str) -> float:
    """JSON holds an infinity as text."""
    try:
        return float(stored)
    except ValueError:
        raise InputError("its front is damaged. Start the run again.") from None
