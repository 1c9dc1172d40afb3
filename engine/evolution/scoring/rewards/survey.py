"""A first look at an environment: whether it repeats, whether it can be recorded, and what its inputs look like."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np

from memgp.tasks import Episode
from memgp.tasks.environments.base import RewardTask
from memgp.tasks.environments.recording import Recording, repeats
from memgp.tasks.episode import Floats

from ....objectives.reward import Reward
from ....runtime.data import typed
from ....search.learner import Assignment
from .base import RewardScoring, Saved
from .live import LiveScoring
from .recorded import RecordedScoring, record_pool

_REPEATED_EPISODES, _MOST_RECORDED, _MOST_ROWS, _FEW_VALUES = 2, 512, 1000, 16


def reward_scoring(assignment: Assignment, stored: Any = None) -> RewardScoring:
    """`stored` is what one saved."""
    objective = assignment.objective
    assert isinstance(objective, Reward)
    pool, task = _recordings(objective, assignment.settings.seed), objective.task
    if stored is None:
        rows = _example_rows(task, pool or assignment.training)
        return RecordedScoring(assignment, rows, pool) if pool else LiveScoring(assignment, rows)
    saved = typed(stored, Saved)
    if not saved.rows or not saved.returns:
        raise ValueError("its examples or its returns are missing")
    if saved.recorded and not pool:
        raise ValueError("its environment can no longer be recorded")
    rows = np.array(saved.rows).reshape(len(saved.rows), len(task.inputs))
    scoring = RecordedScoring(assignment, rows, pool) if saved.recorded else LiveScoring(assignment, rows)
    scoring.restore(saved)
    return scoring


def _recordings(objective: Reward, seed: int) -> list[Recording]:
    """Empty if the environment must be stepped."""
    task = objective.task
    seeds = task.seeds(_MOST_RECORDED, seed, "training")
    with objective.counted_world() as world:
        is_repeatable = repeats(task, world, seeds[:_REPEATED_EPISODES])
    if not is_repeatable:
        objective.players.stay_alone()
        logging.getLogger("memgp").warning(
            "Warning: %s does not repeat: the same seed and actions gave two different episodes. The search goes on, "
            "on one core, but no run or episode can be repeated. Call super().reset(seed=seed) in its reset, and draw "
            "only from self.np_random.",
            task.name,
        )
        return []
    return record_pool(objective, seeds) or []


def _example_rows(task: RewardTask, episodes: Sequence[Episode | Recording]) -> Floats:
    """Inputs that were met, and a row for each declared value that acting at random did not reach."""
    rows = np.concatenate([episode.inputs for episode in episodes])[:_MOST_ROWS]
    unmet = [
        [*rows[0, :index], value, *rows[0, index + 1 :]]
        for index, reading in enumerate(task.spaces.readings)
        if reading.values and not reading.values[_FEW_VALUES:]
        for value in reading.values
        if value not in rows[:, index]
    ]
    return np.vstack([rows, *unmet])
