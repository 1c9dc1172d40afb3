"""A first look at an environment: whether it repeats, whether it can be recorded, and what trees should be built of."""

import logging
from collections.abc import Sequence

import numpy as np

from memgp.tasks import Episode
from memgp.tasks.environments.base import RewardTask
from memgp.tasks.environments.recording import Recording, repeats
from memgp.tasks.episode import Floats

from ...objectives.reward import Reward
from ..alphabet import CONSTANTS, Alphabet
from ..steering import Steering
from .course import Disagreement
from .recorded import record_pool

_REPEATED_EPISODES, _MOST_RECORDED, _MOST_ROWS, _FEW_VALUES = 2, 512, 1000, 16
# Measurements are weighed and compared. They are hardly ever equal, and their remainders are noise.
_FUNCTIONS_FOR_MEASUREMENTS = ("add", "add", "add", "sub", "sub", "sub", "mul", "mul", "lt", "if_then_else")
_WEIGHTS = (0.1, 0.5, 5.0, 10.0)


def recordings_of(objective: Reward, seed: int) -> list[Recording]:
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
    try:
        return record_pool(objective, seeds)
    except Disagreement:
        return []


def example_rows(task: RewardTask, episodes: Sequence[Episode | Recording]) -> Floats:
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


def alphabet_for(task: RewardTask, rows: Floats, steering: Steering) -> Alphabet:
    is_measured = (rows != np.round(rows)).any(axis=0)
    constants = (*CONSTANTS, *_WEIGHTS) if is_measured.any() or not task.class_count else CONSTANTS
    if is_measured.all():
        return steering.alphabet(rows, _FUNCTIONS_FOR_MEASUREMENTS, constants, asks_for_sign=task.class_count == 2)
    return steering.alphabet(rows, constants=constants)
