"""A champion in its environment: its returns, and the episodes behind them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from memgp.engine.objectives.returns import Returns
from memgp.engine.objectives.reward import Reward
from memgp.engine.objectives.reward_baselines import baselines_beside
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


def baseline_data(champion: Champion, tested: Returns, seed: int = 0) -> dict[str, Any]:
    """What a random policy and the best constant action earn on that test's seeds. One that cannot play is None."""
    task = reward_task(champion)
    random, constant, outputs = baselines_beside(task, tested, seed)
    keys = ("mean_return", "return_interval", "episodes")
    data: dict[str, Any] = {
        name: {key: score.to_data()[key] for key in keys} if score else None
        for name, score in (("random", random), ("constant", constant))
    }
    if outputs is not None:
        data["constant"]["action"] = task.show_action(outputs)
    return data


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


def interval_text(scores: Mapping[str, Any]) -> str:
    """What the test says of the mean, as a sentence."""
    if not scores["seeds_matter"]:
        return "Seeds change nothing here: every episode tried was the same one, so nothing was held out from training."
    if scores["return_interval"] is None:
        return "One episode gives no interval for the mean."
    low, high = (show_return(end, 4) for end in scores["return_interval"])
    return f"The mean's 95% interval is {low} to {high}."


def baselines_text(baselines: Mapping[str, Any]) -> str:
    """From `baseline_data`."""
    random, constant = baselines["random"], baselines["constant"]
    of_random = f"A random policy earns {_estimate(random)}" if random else "A random policy cannot finish an episode"
    if not constant:
        return f"{of_random}. No constant action finishes an episode."
    return f"{of_random}. The best constant action, {constant['action']}, earns {_estimate(constant)}."


def _estimate(scores: Mapping[str, Any]) -> str:
    mean, interval = show_return(scores["mean_return"], 3), scores["return_interval"]
    if interval is None or interval[0] == interval[1]:
        return mean
    return f"{mean} ({show_return(interval[0], 3)} to {show_return(interval[1], 3)})"


def beats_baselines(scores: Mapping[str, Any], baselines: Mapping[str, Any]) -> bool:
    """Whether the mean's interval lies wholly above each baseline's."""
    lowest = (scores["return_interval"] or [scores["mean_return"]])[0]
    return all(lowest > (each["return_interval"] or [each["mean_return"]])[-1] for each in baselines.values() if each)
