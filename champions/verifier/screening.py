"""The check within a search that waits for no proof: a fixed set of episodes, drawn once for each task."""

from functools import lru_cache

import numpy as np

from memgp.engine.runtime.batch import Batch, batch_of
from memgp.engine.runtime.execution import chunks, passed
from memgp.engine.runtime.program import Program
from memgp.tasks import Episode, Task

from .effort import QUICK
from .sampling import listed_sizes, samples, sized_episodes

_OF_EACH_SIZE = 8


def screen(program: Program, task: Task) -> Episode | None:
    """A failing episode, short ones first. None is larger than the task's `training_limit`."""
    for episodes, batch in _screens(task):
        for index in np.flatnonzero(~passed(program, batch)):
            return episodes[int(index)]
    return None


@lru_cache(maxsize=4)
def _screens(task: Task) -> list[tuple[list[Episode], Batch]]:
    return [(chunk, batch_of(task, chunk)) for chunk in chunks(_episodes(task))]


def _episodes(task: Task) -> list[Episode]:
    limit = task.training_limit
    if limit is None:
        return samples(task, QUICK, 0, one_per_size=False)
    listed = list(listed_sizes(task, limit, QUICK.listed_steps))
    drawn = sized_episodes(task, [(size, _OF_EACH_SIZE) for size in range(len(listed) + 1, limit + 1)])
    return [*(episode for episodes in listed for episode in episodes), *drawn]
