"""The check within a search that waits for no proof: a fixed set of episodes, drawn once for each task."""

from functools import lru_cache

import numpy as np

from memgp.engine.runtime.batch import Batch, batch_of
from memgp.engine.runtime.execution import affordable, chunks, passed
from memgp.engine.runtime.program import Program
from memgp.tasks import Episode, Task

from .effort import QUICK
from .sampling import listed_sizes, samples, sized_episodes

_OF_EACH_SIZE = 8
# A fault that needs a rare coincidence shows in long episodes, but a search may not see those. It sees many instead.
_CROWD_EPISODES, _CROWD_STEPS, _CROWD_SIZE = 8000, 600_000, 40

Screen = list[tuple[list[Episode], Batch]]


def screen(program: Program, task: Task) -> Episode | None:
    """A failing episode, short ones first. None is larger than the task's `training_limit`."""
    return _first_failure(program, _ordinary(task))


def screen_for_rare_faults(program: Program, task: Task) -> Episode | None:
    """A failing episode among thousands of one size."""
    return _first_failure(program, _crowd(task))


def _first_failure(program: Program, screens: Screen) -> Episode | None:
    for episodes, batch in screens:
        for index in np.flatnonzero(~passed(program, batch)):
            return episodes[int(index)]
    return None


@lru_cache(maxsize=4)
def _ordinary(task: Task) -> Screen:
    return [(chunk, batch_of(task, chunk)) for chunk in chunks(_episodes(task))]


@lru_cache(maxsize=1)
def _crowd(task: Task) -> Screen:
    if task.training_limit:
        task = task.sized(min(task.training_limit, _CROWD_SIZE))
    rng = np.random.default_rng(40)
    episodes = (task.episode(rng) for _ in range(affordable(task, _CROWD_EPISODES, _CROWD_STEPS)))
    return [(chunk, batch_of(task, chunk)) for chunk in chunks(episodes)]


def _episodes(task: Task) -> list[Episode]:
    limit = task.training_limit
    if limit is None:
        return samples(task, QUICK, 0, one_per_size=False)
    listed = list(listed_sizes(task, limit, QUICK.listed_steps))
    drawn = sized_episodes(task, [(size, _OF_EACH_SIZE) for size in range(len(listed) + 1, limit + 1)])
    return [*(episode for episodes in listed for episode in episodes), *drawn]
