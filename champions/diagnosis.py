"""A debugger's questions: how does it fail, which nodes matter, and how deep does it hold?"""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from memgp.engine import Trace
from memgp.engine.objectives import objective_for
from memgp.engine.objectives.reward import Reward
from memgp.engine.objectives.scoring import EpisodeScorer
from memgp.engine.objectives.stepping import play
from memgp.engine.runtime.batch import LOG_READ, batch_of
from memgp.engine.runtime.execution import affordable, chunks, evaluate, mistakes, record
from memgp.engine.runtime.program import Program
from memgp.tasks import Episode, InputError, Task
from memgp.tasks.environments.base import Rollout
from memgp.tasks.options import Span
from memgp.tasks.teacher import ACTIONS

from .champion import Champion
from .returns import reward_task
from .success import success_of
from .verifier.cause import cause_at

SIZES = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)
_MOST_IMPACT_WORK = 200_000_000
_IMPACT_EPISODES, _MOST_IMPACT_STEPS = 20, 100_000


@dataclass(frozen=True)
class FailureGroup:
    """Episodes with alike first mistakes, by their positions in the test. `example` and `step` are the first's."""

    cause: str
    example: str
    step: int
    episodes: list[int]


def failure_groups(champion: Champion, count: int, seed: int) -> list[FailureGroup]:
    """The largest group first."""
    task, groups = champion.task, dict[str, FailureGroup]()
    for index, episode, step in _first_mistakes(champion._pruned, task, task.episodes(count, seed)):
        # A trace of rules is made in plain Python, so it goes no further than it must.
        cause, example = cause_at(trace := champion.trace(episode.beginning(step + 1)), step)
        if task.judges_actions:
            cause += f": {ACTIONS[trace.actions[step]]} for {ACTIONS[episode.actions[step]]}"
        groups.setdefault(cause, FailureGroup(cause, example, step, [])).episodes.append(index)
    return sorted(groups.values(), key=lambda group: -len(group.episodes))


def _first_mistakes(program: Program, task: Task, episodes: Iterable[Episode]) -> Iterator[tuple[int, Episode, int]]:
    """The episodes that the program fails, each between its position and the step."""
    positions = itertools.count()
    for chunk in chunks(episodes):
        batch = batch_of(task, chunk)
        marks = np.split(mistakes(program.packed, batch)[0], batch.starts[1:-1])
        for episode, wrong, position in zip(chunk, marks, positions, strict=False):
            if wrong.any():
                yield position, episode, int(wrong.argmax())


def impacts(champion: Champion) -> list[float]:
    """For each line of the listing, the points of score lost when it is held at its median value.

    The score is the thesis's fitness; for a forecast it is the share of values within the tolerance.
    In an environment it is the mean return, on the test's first few episodes.
    """
    if champion.task.wants == "reward":
        return _lost_returns(champion)
    task, program = champion.task, champion.agent.compile(champion.task)
    steps = min(20_000, _MOST_IMPACT_WORK // max(1, len(program.instructions)) ** 2)
    episodes = list(task.episodes(affordable(task, 50, steps)))
    objective, scorer = objective_for(task), EpisodeScorer(task, episodes)
    whole, live = objective.impact_score(scorer, program), program.live_registers()

    def impact(register: int, median: float) -> float:
        if register not in live:
            return 0.0
        return whole - objective.impact_score(scorer, program.with_constant(register, median))

    medians = _line_medians(program, task, episodes)
    return [impact(register, median) for register, median in zip(program.shown, medians, strict=True)]


def _lost_returns(champion: Champion) -> list[float]:
    task, program = reward_task(champion), champion._program
    live = program.live_registers()
    episodes, most_steps = list[Rollout](), _MOST_IMPACT_STEPS // max(1, len(live))
    for episode in Reward(task).rollouts(program, task.seeds(_IMPACT_EPISODES)):
        episodes.append(episode)
        if sum(map(len, episodes)) >= most_steps:
            break
    seeds, whole = [episode.seed for episode in episodes], fmean(episode.total for episode in episodes)
    medians = _line_medians(program, task, list(episodes))
    with closing(task.open()) as world:

        def lost(register: int, median: float) -> float:
            (returns,), _ = play(world, [program.with_constant(register, median).pruned()], seeds)
            return whole - fmean(returns)

        return [lost(*line) if line[0] in live else 0.0 for line in zip(program.shown, medians, strict=True)]


def _line_medians(program: Program, task: Task, episodes: list[Episode]) -> list[float]:
    """Of each line of the listing, over about 1,000 steps."""
    stride = 1 + sum(map(len, episodes)) // 1000
    if program.layout.chosen:  # its lines may look into a memory, which only a trace holds
        traces = (Trace(program, task, episode) for episode in episodes)
        values = np.array([trace.line_values(step) for trace in traces for step in range(0, len(trace), stride)])
    else:
        read = record(program, batch_of(task, episodes))[0][:, LOG_READ:]
        values = evaluate(program, read[::stride], program.shown)[1]
    medians: list[float] = np.nan_to_num(np.sort(values, axis=0)[len(values) // 2]).tolist()
    return medians


def success_by_size(champion: Champion) -> dict[int, float]:
    """Success on up to 50 episodes at each of some depths or lengths, the task's own among them.

    Where that is the very task of the champion, the figure is the champion's own.
    """
    if not champion.task.size_option:
        return {}
    program, results = champion.agent.compile(champion.task).pruned(), {}
    for size in sorted({*SIZES, *own_sizes(champion.task)}):
        try:
            task = champion.task.sized(size)
        except InputError:
            continue
        if task == champion.task:
            results[size] = success_of(champion).success
        else:
            results[size] = objective_for(task).test(program, affordable(task, 50, 100_000)).success
    return results


def own_sizes(task: Task) -> tuple[int, ...]:
    """The task's depth or length, or the two ends of its range."""
    size = getattr(task, task.size_option) if task.size_option else None
    if isinstance(size, Span):
        return tuple(dict.fromkeys(size))
    return (size,) if isinstance(size, int) else ()
