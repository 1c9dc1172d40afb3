"""The returns of some episodes, and what they say of the mean return."""

import math
from typing import Any, Self

import numpy as np

from memgp.tasks.environments.base import RewardTask, reaches

from ..runtime.execution import Score

# A narrow interval reaches no further from the mean than this share of the returns' scale.
_NARROW = 0.01
_NORMAL_95 = 1.96


class Returns(Score):
    """A Score with the return of each episode. `success` is the percentage that reach the goal, or NaN with none."""

    returns: list[float]
    goal: float | None
    # What the episodes took, where that was counted.
    steps: int = 0
    # False where every seed was seen to give one and the same episode.
    seeds_matter: bool = True
    _binds_each: bool

    @classmethod
    def of(cls, task: RewardTask, returns: list[float]) -> Self:
        goal = task.goal
        success = math.nan if goal is None else 100 * sum(reaches(total, goal) for total in returns) / len(returns)
        score = cls(success, len(returns))
        score.returns, score.goal, score._binds_each = returns, goal, task.goal_binds_each_episode
        return score

    @property
    def mean_return(self) -> float:
        return math.fsum(self.returns) / len(self.returns)

    @property
    def return_std(self) -> float:
        return float(np.std(self.returns))

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% confidence interval of the mean, by Student's t. One episode gives none."""
        if self.episodes < 2:
            return None
        reach = 0.0
        if min(self.returns) < max(self.returns):
            from scipy.special import stdtrit

            reach = float(stdtrit(self.episodes - 1, 0.975)) * self.return_std / math.sqrt(self.episodes - 1)
        return self.mean_return - reach, self.mean_return + reach

    @property
    def is_narrow(self) -> bool:
        """The scale is the mean's size or the range of the returns, whichever is greater."""
        scale = max(abs(self.mean_return), max(self.returns) - min(self.returns))
        return _NORMAL_95 * self.return_std / math.sqrt(self.episodes) <= _NARROW * scale

    @property
    def passes(self) -> bool:
        return self.goal is not None and reaches(self._counted(0), self.goal)

    @property
    def surely_passes(self) -> bool:
        """Whether it passes by two standard errors, so that other seeds will hardly say otherwise."""
        return self.goal is not None and reaches(self._counted(2), self.goal)

    @property
    def surely_fails(self) -> bool:
        return self.goal is None or not reaches(self._counted(-1), self.goal)

    def _counted(self, errors: int) -> float:
        if self._binds_each:
            return min(self.returns)
        return self.mean_return - errors * self.return_std / math.sqrt(self.episodes)

    def to_data(self) -> dict[str, Any]:
        interval = self.interval
        return {
            "success": None if self.goal is None else self.success,
            "episodes": self.episodes,
            "mean_return": round(self.mean_return, 10),
            "return_std": round(self.return_std, 10),
            "return_interval": None if interval is None else [round(end, 10) for end in interval],
            "seeds_matter": self.seeds_matter,
            "target": self.goal,
        }

    def __repr__(self) -> str:
        return f"Returns({', '.join(f'{key}={value}' for key, value in self.to_data().items())})"
