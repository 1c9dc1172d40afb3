"""Trying imported champions on the tasks that they fit, to find the one that they are for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from memgp.engine.objectives import objective_for
from memgp.engine.runtime.batch import batch_of
from memgp.engine.runtime.execution import affordable, passed
from memgp.tasks import Episode, Task

from .fitting import Fit

CHAMPIONS_TRIED, EPISODES_TRIED = 50, 200
_STEPS_TRIED = 100_000
# An environment is stepped in Python, for each champion anew.
_EPISODES_PLAYED = 20


class Trial(NamedTuple):
    """`successes` has a percentage for each champion tried. `guess` is what always answering the same would get.

    In an environment, an episode is a success if it reaches the target. With no target, the percentages are NaN.
    """

    fit: Fit
    successes: list[float]
    episodes: int
    guess: float

    @property
    def success(self) -> float:
        return fmean(self.successes)

    @property
    def flawless(self) -> int:
        return self.successes.count(100)

    @property
    def merit(self) -> float:
        """The mean share of the way from guessing to 100%, by which different tasks compare."""
        gains = [(success - self.guess) / (100 - self.guess) for success in self.successes if success > self.guess]
        return round(sum(gains) / len(self.successes), 9)

    @property
    def scores(self) -> bool:
        return self.merit > 0 or self.flawless > 0


class Choice(NamedTuple):
    """`ties` are the other tasks on which the champions do just as well."""

    best: Trial
    ties: list[Task]


def choose(fits: Sequence[Fit]) -> Choice:
    """The best of the fits, and of equals the first."""
    trials = _try_all(fit for fit in fits if not fit.fallback)
    if not any(trial.flawless for trial in trials):
        by_answers = _try_all(fit for fit in fits if fit.fallback)
        trials = [trial for trial in by_answers if trial.flawless] or trials
    best = max(trials, key=lambda trial: trial.merit)
    if not best.scores:
        return Choice(best, [])
    return Choice(best, [trial.fit.task for trial in trials if trial is not best and trial.merit == best.merit])


def _try_all(fits: Iterable[Fit]) -> list[Trial]:
    """Options that change no episode, such as recall's `left` beside `modified`, make no trial of their own."""
    trials: dict[tuple[str, int], Trial] = {}
    for fit in fits:
        episodes = list(fit.task.episodes(affordable(fit.task, EPISODES_TRIED, _STEPS_TRIED)))
        key = (fit.task.name, _fingerprint(fit.task, episodes))
        if key not in trials:
            trials[key] = _try(fit, episodes)
    return list(trials.values())


def _fingerprint(task: Task, episodes: list[Episode]) -> int:
    return hash(tuple(np.asarray(part).tobytes() for part in batch_of(task, episodes)))


def _try(fit: Fit, episodes: list[Episode]) -> Trial:
    programs = [agent.compile(fit.task).pruned() for agent in islice(fit.reading.agents.values(), CHAMPIONS_TRIED)]
    if fit.task.wants == "reward":  # its episodes ask for no answer, so any agent would pass them
        objective, count = objective_for(fit.task), min(len(episodes), _EPISODES_PLAYED)
        return Trial(fit, [objective.test(program, count).success for program in programs], count, 0.0)
    batch = batch_of(fit.task, episodes)
    passes = [int(passed(program, batch).sum()) for program in programs]
    successes = [100 * count / len(episodes) for count in passes]
    return Trial(fit, successes, len(episodes), _guess(fit.task, episodes))


def _guess(task: Task, episodes: list[Episode]) -> float:
    """The success of the best constant answer, such as 50% on parity."""
    if task.judges_actions:
        return 0.0
    answers = [set(episode.answers[~np.isnan(episode.answers)].tolist()) for episode in episodes]
    constant = Counter(each.pop() for each in answers if len(each) == 1)
    return 100 * max(constant.values(), default=0) / len(episodes)
