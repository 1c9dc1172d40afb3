"""Checkpoints: JSON from which a run goes on exactly as if it had never stopped."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from memgp.tasks import InputError, Task
from memgp.tasks.errors import about
from memgp.tasks.files import read_text, write_text
from memgp.tasks.registry import task_from_data, task_to_data

from ..runtime.data import parse_document, to_json, typed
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
    )
    body = vars(stored) | {"curve": asdict(run.curve)}
    version = 2 if stored.settings.keys() & _SINCE_FORMAT_2 or run.settings.ops not in SETS else 1
    version = max(version, run.task.first_format, stored.learner.get("format", 1))
    write_text(path, to_json({"format": version, "kind": "checkpoint", **body}))


class Checkpoint:
    """A checkpoint as read from its file. Reading it loads no training code."""

    def __init__(self, path: str | Path) -> None:
        self.path = path
        text = read_text(path, MAX_MEGABYTES)
        with about(path):
            self._stored = stored = typed(parse_document(text, "checkpoint", FORMAT), _Stored)
            task = task_from_data(stored.task)
            self.settings = Settings.from_stored(stored.settings).resolved(task)
            self.task: Task = self.settings.method_record.posed(task)
            self.curve = curve = stored.curve
            if not len(curve.best) == len(curve.mean) == len(curve.success) > 0:
                raise InputError("its curve is damaged. Start the run again.")
            champion = self.settings.method_record.agent.from_data(stored.champion, self.task)
            last = (curve.best[-1], curve.mean[-1], curve.success[-1])
            self.report = Report(len(curve.best), stored.evaluations, *last, bool(stored.solved_after), champion)

    def resume(
        self,
        generations: int | None,
        stop: bool | None,
        check: Check | None,
        evaluations: int | None = None,
        steps: int | None = None,
    ) -> Run:
        """The run, with a new budget or a new rule for stopping if they are given."""
        settings = self.settings if stop is None else replace(self.settings, stop=stop)
        if (generations, evaluations, steps) != (None, None, None):
            settings = replace(settings, generations=generations, evaluations=evaluations, steps=steps)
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
        return run
