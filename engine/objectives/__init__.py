"""What counts as good: a teacher's actions, answers, stored examples, a forecast, or reward."""

from collections.abc import Callable
from typing import Any

from memgp.tasks import Task

from .answers import Answers
from .examples.objective import Imitation
from .forecast import Forecasting
from .objective import Objective
from .reward import Reward
from .teacher import Teacher

__all__ = ["Objective", "objective_for"]

# By what the task wants.
_OBJECTIVES: dict[str, Callable[[Any], Objective]] = {
    "actions": Teacher,
    "answers": Answers,
    "examples": Imitation,
    "forecast": Forecasting,
    "reward": Reward,
}


def objective_for(task: Task) -> Objective:
    return _OBJECTIVES[task.wants](task)
