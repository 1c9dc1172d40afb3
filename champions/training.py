"""Training a champion: the engine's run, with the verifier as its check, and with checkpoints."""

import logging
import os
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from memgp.engine import Report, Score, Settings
from memgp.engine.runtime.agent import Agent
from memgp.engine.search.checkpoint import Checkpoint, save_checkpoint
from memgp.engine.search.run import Run
from memgp.tasks import InputError, Task
from memgp.tasks.environments.base import BrokenEnvironment
from memgp.tasks.errors import about, expect
from memgp.tasks.files import check_writable
from memgp.tasks.task import A_TASK

from .champion import A_CHAMPION, Champion, champion_text, with_verdict
from .front import KEY as FRONT
from .front import row_data
from .success import with_success
from .verifier.verdict import check_for_training, verify

CHECKPOINT_SECONDS = 2.0
# A shorter run has had no time to stall.
_FEWEST_TO_STALL = 20


class Training:
    """Iterate over it for one Report a generation. Leave the loop whenever you like, and take `champion()`."""

    def __init__(
        self,
        task: Task,
        settings: Settings | None = None,
        *,
        checkpoint: str | Path | None = None,
        start: Champion | None = None,
    ) -> None:
        """The search begins from the agent of `start`, which may have been trained on another task."""
        expect(task, Task, A_TASK)
        expect(settings or Settings(), Settings, "Settings, such as Settings(seed=1)")
        settings = settings or Settings()
        if start is not None:
            expect(start, Champion, A_CHAMPION)
            settings = replace(settings, start=champion_text(start))
        settings = settings.resolved(task)
        task = settings.method_record.posed(task)
        run = Run(task, settings, partial(check_for_training, task))
        run.refuse_tiny_budget()
        if checkpoint and os.path.isfile(checkpoint) and os.path.getsize(checkpoint):
            _refuse_to_lose(checkpoint, run)
        self._start(run, checkpoint)

    @classmethod
    def resume(
        cls,
        checkpoint: str | Path,
        *,
        generations: int | None = None,
        evaluations: int | None = None,
        steps: int | None = None,
        seconds: float | None = None,
        stop: bool | None = None,
    ) -> Self:
        """Go on from a checkpoint, and keep writing to it. A budget that is given is the new total."""
        saved, training = Checkpoint(checkpoint), cls.__new__(cls)
        check = partial(check_for_training, saved.task)
        training._start(saved.resume(generations, stop, check, evaluations, steps, seconds), checkpoint)
        return training

    def _start(self, run: Run, checkpoint: str | Path | None) -> None:
        if checkpoint:
            check_writable(checkpoint)
        self._run, self._checkpoint = run, checkpoint
        self._next_save = 0.0
        self._front_success: dict[Agent, float | None] = {}
        # The test of the latest `champion()`, unless it could not be played.
        self._score: Score | None = None
        self.task, self.settings = run.task, run.settings

    @property
    def report(self) -> Report | None:
        """The latest generation's, if there has been one."""
        return self._run.report

    @property
    def budget(self) -> int:
        """About how many generations the run may take."""
        return self._run.budget

    @property
    def finished(self) -> bool:
        return self._run.finished

    @property
    def environment_steps(self) -> int:
        """The steps that the run has taken in a real environment."""
        return self._run.objective.environment_steps

    @property
    def seconds(self) -> float:
        """The time that the search has taken, without compiling and without the caller's own work."""
        return self._run.history.seconds

    @property
    def restarts(self) -> list[int]:
        """The generations at which the search began anew."""
        return list(self._run.history.restarts)

    @property
    def last_gain(self) -> int:
        """The generation after which the fitness rose by next to nothing."""
        return self._run.history.last_gain(self._run.curve.best) if self.report else 0

    @property
    def stalled(self) -> bool | None:
        """Whether the run's second half gained nothing. None if it is solved, or there is nothing to solve."""
        report = self.report
        if report is None or report.solved or self._run.objective.nothing_better or self.task.wants == "forecast":
            return None
        return report.generation >= _FEWEST_TO_STALL and 2 * self.last_gain <= report.generation

    @property
    def curve(self) -> dict[str, list[float]]:
        """`best`, `mean` and `success` for each generation so far."""
        return {name: list(values) for name, values in vars(self._run.curve).items()}

    def __iter__(self) -> Iterator[Report]:
        for report in self._run:
            if self._run.finished or time.monotonic() >= self._next_save:
                self.save_checkpoint()
            yield report

    def save_checkpoint(self) -> None:
        """Write the checkpoint now, if there is one. The loop does so by itself every few seconds."""
        if self._checkpoint and self._run.report:
            started = time.monotonic()
            save_checkpoint(self._run, self._checkpoint)
            # A huge population takes long to write, and must not spend its time on that.
            self._next_save = time.monotonic() + max(CHECKPOINT_SECONDS, 5 * (time.monotonic() - started))

    def champion(self) -> Champion:
        """The best so far, with its success on fresh episodes, its verdict and its curve."""
        settings, champion = self.settings, self._best_so_far()
        try:
            score, verdict = champion.test(seed=settings.seed), verify(champion)
        except BrokenEnvironment as error:
            logging.getLogger("memgp").warning("Warning: the champion could not be tested. %s", error)
            return self._untested_champion(str(error))
        self._score = score
        solved = solved_after(self._run.solved_after, score.passes, verdict.status)
        checked = {"checked": verdict.checked} if verdict.checked else {}
        record = self._record({"solved_after": solved, **score.to_data(), **checked})
        trained = with_verdict(replace(champion, record=record), verdict.status)
        # With another seed the one figure takes a second test, which is left to whoever shows or saves it.
        return with_success(trained, score) if settings.seed == 0 else trained

    def _untested_champion(self, reason: str) -> Champion:
        self._score = None
        record = self._record({"solved_after": None, "success": None, "episodes": 0, "untested": reason})
        return with_verdict(replace(self._best_so_far(), record=record), "unknown")

    def _best_so_far(self) -> Champion:
        report, settings = self._run.report, self.settings
        if report is None:
            raise InputError("there is no champion before the first generation. Iterate over the training first.")
        # The name becomes a file's, and not every system allows the colon of gym:ID there.
        name = f"{self.task.short_name}-{getattr(settings, settings.method_record.named_after)}-{settings.seed}"
        return Champion(self.task, report.champion, name.replace(":", "-"))

    def _record(self, scores: dict[str, Any]) -> dict[str, Any]:
        run, settings = self._run, self.settings
        assert run.report
        training = {
            "settings": settings.to_data(),
            "generations": run.report.generation,
            "evaluations": run.report.evaluations,
            **scores,
            **run.objective.effort(),
            "curve": self.curve,
            "versions": {name: version(name) for name in ("memgp", "numpy", *settings.method_record.libraries)},
        }
        return {"training": training, **self._front_record(measure="untested" not in scores)}

    def _front_record(self, measure: bool = True) -> dict[str, Any]:
        """A row's success is measured once. Steps in an environment are too dear for that."""
        rows = self.report.front if self.report else ()
        known = {row.agent: self._front_success.get(row.agent) for row in rows}
        for agent in known:
            if known[agent] is None and measure and self.task.wants != "reward":
                known[agent] = self._run.success_of(agent)
        self._front_success = known
        return {FRONT: [row_data(row.agent, row.fitness, known[row.agent]) for row in rows]} if rows else {}


def solved_after(accepted_after: int | None, passes_test: bool, verdict: str) -> int | None:
    """The evaluations that a run took to solve its task, or None. All that says "solved" takes its word from here.

    The search accepts a champion on quick checks. It is a solution only if the final test and `verify` agree.
    """
    return accepted_after if passes_test and verdict != "fails" else None


def _refuse_to_lose(checkpoint: str | Path, run: Run) -> None:
    """Only the very same run, already ended, may be written again."""
    with about("the checkpoint would overwrite a file"):
        saved = Checkpoint(checkpoint)
    report, settings = saved.report, saved.settings
    same_run = (saved.task, settings) == (run.task, run.settings)
    within_budget = settings.generations is None or report.generation <= settings.generations
    if not (same_run and within_budget and saved.resume(None, None, None).finished):
        raise InputError(
            f"{checkpoint} holds a run of {saved.task}, at generation {report.generation:,}. Go on with it by "
            "`memgp resume`; or, for a new run, delete that file or name another."
        )


class TrainingBroke(BrokenEnvironment):
    """The environment broke in the middle of `train`. `champion` is the best so far."""

    champion: Champion


def train(task: Task, *, start: Champion | str | None = None, **settings: Any) -> Champion:
    """Train to the end, from the agent of `start` if there is one. The keywords are those of `Settings`."""
    if isinstance(start, str):  # a champion file's text, as stored settings hold it
        if start and "{" not in start:
            raise InputError(f"start takes a Champion, and not its name. Write start=load({start!r}).")
        settings, start = settings | {"start": start}, None
    training = Training(task, Settings.from_data(settings), start=start)
    try:
        for _ in training:
            pass
    except BrokenEnvironment as error:
        if training.report is None:
            raise
        broke = TrainingBroke(f"{error} The best so far is this error's `champion`.")
        broke.champion = training.champion()
        raise broke from None
    return training.champion()


def why_unsolvable(task: Task, settings: Settings) -> str | None:
    """The reason why no run with these settings can solve the task, if there is one that we know."""
    settings = settings.resolved(task)
    return settings.method_record.why_unsolvable(task, settings)
