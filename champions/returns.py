"""A champion in its environment: its returns, and the episodes behind them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from memgp.engine.objectives.reward import Returns, Reward
from memgp.tasks.environments.base import RewardTask, Rollout, as_reward_task
from memgp.tasks.episode import Episode, Floats

from .champion import Champion, test_episode


def reward_task(champion: Champion) -> RewardTask:
    return as_reward_task(champion.task)


def _objective(champion: Champion) -> Reward:
    return Reward(reward_task(champion))


def returns_of(champion: Champion, episodes: int | None = None, seed: int = 0) -> Returns:
    """`champion.test`, for a task that has rewards."""
    return _objective(champion).test(champion._pruned, episodes, seed)


def played_episode(champion: Champion, seed: int, index: int) -> Rollout:
    """The episode at that position in a test with that seed, as the champion plays it."""
    objective = _objective(champion)
    (episode,) = objective.rollouts(champion._pruned, objective.task.seeds(index + 1, seed)[-1:])
    return episode


def tested_episode(champion: Champion, seed: int, index: int) -> Episode:
    """`test_episode` for any task. In an environment it is the champion's own, and no other is played to reach it."""
    if champion.task.wants == "reward":
        return played_episode(champion, seed, index)
    return test_episode(champion.task, seed, index)


def worst_episode(champion: Champion, seed: int = 0, episodes: int | None = None) -> tuple[int, Rollout]:
    """The first episode of a test that has its lowest return, and its position."""
    returns = returns_of(champion, episodes, seed).returns
    index = returns.index(min(returns))
    return index, played_episode(champion, seed, index)


def running_returns(episode: Episode) -> Floats:
    """The return after each step."""
    return np.cumsum(np.zeros(len(episode)) if episode.rewards is None else episode.rewards)


def worst_step(episode: Rollout) -> int:
    """The first step with the heaviest penalty, or else the last step, where the earning stopped."""
    return int(episode.rewards.argmin()) if episode.rewards.min() < 0 else len(episode) - 1


def show_return(value: float, digits: int = 5) -> str:
    """With that many significant digits, or all of those before the point."""
    if 10**digits <= abs(value) + 0.5 < 1e9:
        return f"{value:.0f}"
    return f"{round(value, 10) + 0.0:.{digits}g}"


def show_spread(value: float) -> str:
    return show_return(value, 2)


def return_text(scores: Mapping[str, Any]) -> str | None:
    """Such as `return 0.98 ± 0.012`, from `Returns.to_data()` or a champion's `training`. None if it has none."""
    mean, spread = scores.get("mean_return"), scores.get("return_std")
    if not (isinstance(mean, int | float) and isinstance(spread, int | float)):
        return None
    return f"return {show_return(mean)} ± {show_spread(spread)}"
