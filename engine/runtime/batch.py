"""Episodes and their rules as flat arrays, the way the kernels take them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from memgp.tasks import Episode, Task
from memgp.tasks.episode import Floats, Ints

from .program import starts_of

# The columns of a step in the log; what the program read follows them, and from the lanes kernel its roles' values.
LOG_ACTION, LOG_ANSWER, LOG_READ = range(3)


class Batch(NamedTuple):
    inputs: Floats
    items: Floats
    actions: Ints
    answers: Floats
    starts: Ints
    judges_actions: bool
    tolerance: float
    # A column for each answer that a step wants after its first.
    further_answers: Floats


def batch_of(task: Task, episodes: Sequence[Episode]) -> Batch:
    return Batch(
        np.ascontiguousarray(np.concatenate([episode.inputs for episode in episodes])),
        np.concatenate([episode.items for episode in episodes]),
        np.concatenate([episode.actions for episode in episodes]),
        np.concatenate([episode.answers for episode in episodes]),
        starts_of([len(episode) for episode in episodes]),
        task.judges_actions,
        float(task.tolerance),
        _further_answers(episodes),
    )


def _further_answers(episodes: Sequence[Episode]) -> Floats:
    if episodes[0].further_answers is None:
        return np.zeros((sum(map(len, episodes)), 0))
    return np.concatenate([episode.all_answers[:, 1:] for episode in episodes])


def judged_steps(batch: Batch) -> Ints:
    """The steps that count: all of them under a teacher, else those that ask for an answer."""
    return np.arange(len(batch.actions)) if batch.judges_actions else np.flatnonzero(~np.isnan(batch.answers))
