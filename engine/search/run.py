"""A training run: one frozen report for each generation, in a loop that the caller owns."""

import gc
import math
import random
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from memgp.tasks import InputError, Task
from memgp.tasks.answers_only import as_written
from memgp.tasks.checking.checks import global_random, require_trainable
from memgp.tasks.task import is_built_in

from ..objectives import objective_for
from ..runtime.agent import Agent
from .history import History
from .learner import Assignment, FrontRow, Learner
from .reviewer import Check, Reviewer
from .settings import Settings


@dataclass(frozen=True)
class Report:
    """`best` and `mean` are this generation's fitness; `success` is the champion's, on fresh episodes."""

    generation: int
    evaluations: int
    best: float
    mean: float
    success: float
    solved: bool
    champion: Agent
    # Of a search for rules: the best program of each size, and how often the search has begun anew.
    front: tuple[FrontRow, ...] = ()
    restarts: int = 0


@dataclass
class Curve:
    best: list[float] = field(default_factory=list)
    mean: list[float] = field(default_factory=list)
    success: list[float] = field(default_factory=list)

    def add(self, report: Report) -> None:
        self.best.append(round(report.best, 3))
        self.mean.append(round(report.mean, 3))
        self.success.append(round(report.success, 3))


@contextmanager
def _seeded(seed: str) -> Iterator[None]:
    """DEAP and neat-python draw from the global `random`, so borrow it and give it back."""
    with global_random:
        callers = random.getstate()
        random.seed(seed)
        try:
            yield
        finally:
            random.setstate(callers)


@contextmanager
def _without_collection(task: Task) -> Iterator[None]:
    """A generation makes many small objects and no cycles, unless it runs a user's task or an environment."""
    was_on = gc.isenabled()
    if is_built_in(type(as_written(task))) and task.wants != "reward":
        gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Run:
    """A pure function of task and settings. Each generation is seeded anew, so no random state is saved."""

    def __init__(self, task: Task, settings: Settings, check: Check | None = None) -> None:
        require_trainable(as_written(task))
        self.settings = settings.resolved(task)
        method = self.settings.method_record
        self.task = task = method.posed(task)
        self.objective = objective_for(task)
        training = self.objective.training_episodes(self.settings.episodes, self.settings.seed)
        self.assignment = Assignment(self.objective, self.settings, training, Reviewer(self.objective, training, check))
        learner_type = method.learner(self.settings.search, task)
        self.learner: Learner = learner_type(self.assignment)
        self.curve, self.history = Curve(), History()
        self.report: Report | None = None
        self.solved_after: int | None = None
        self._fresh = self.objective.curve_batch(training, self.settings.seed)

    @property
    def budget(self) -> int:
        """About how many generations the run may take."""
        limits = [self.settings.generations] if self.settings.generations else []
        if self.settings.evaluations:
            done, spent = (self.report.generation, self.report.evaluations) if self.report else (0, 0)
            limits.append(done + (self.settings.evaluations - spent) // self.learner.next_cost)
        if self.settings.steps and self.report:
            done, taken = self.report.generation, max(1, self.objective.environment_steps)
            limits.append(max(done, math.ceil(done * self.settings.steps / taken)))
        if self.settings.seconds:
            done, pace = len(self.curve.best), self.settings.seconds / max(self.history.seconds, 1e-6)
            limits.append(max(done + 1, math.ceil(done * pace)) if pace > 1 else done)
        return min(limits)

    @property
    def finished(self) -> bool:
        """A generation that could pass the budget of evaluations is not begun. Steps and seconds may be passed."""
        if self.report is None:
            return False
        is_over = self.report.solved or self.objective.nothing_better
        is_done = is_over and self.settings.stop and not self.assignment.reviewer.minimising
        return is_done or self.report.generation >= self.budget

    def refuse_tiny_budget(self) -> None:
        if not self.budget:
            raise InputError(
                f"the first generation takes up to {self.learner.next_cost:,} evaluations, more than the budget of "
                f"{self.settings.evaluations:,}. Raise evaluations, or lower the population."
            )

    def __iter__(self) -> Iterator[Report]:
        with closing(self.objective):
            while not self.finished:
                yield self.advance()

    def advance(self) -> Report:
        with self.history.timing():
            report = self._next_report()
        self.report = report
        self.curve.add(report)
        self.history.add(report.generation, report.restarts, report.front[-1].fitness if report.front else math.nan)
        return report

    def _next_report(self) -> Report:
        last = self.report
        if last is None:
            self.refuse_tiny_budget()
        generation = last.generation + 1 if last else 1
        with _seeded(f"{self.settings.seed}/{generation}"), _without_collection(self.task):
            champion, best, mean, evaluations, front, restarts = self.learner.advance()
        solved = self.assignment.reviewer.solved
        success = last.success if last and last.champion is champion else self.success_of(champion)
        evaluations += last.evaluations if last else 0
        if solved and self.solved_after is None:
            self.solved_after = evaluations
        if not solved and self.settings.chooses_memory:  # a counterexample has turned up since
            self.solved_after = None
        return Report(generation, evaluations, float(best), float(mean), success, solved, champion, front, restarts)

    def success_of(self, agent: Agent) -> float:
        """On the episodes of the curve."""
        return self.objective.success(agent.compile(self.task).pruned(), self._fresh)
