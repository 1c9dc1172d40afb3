"""`verify` in an environment. Its code is closed to us, so there is no proof: only what was played."""

from typing import NamedTuple

from memgp.tasks.environments.base import RewardTask, Rollout

from ..champion import Champion
from ..returns import played_episode, return_text, returns_of, show_return


class Trial(NamedTuple):
    """`failure` is an episode that falls short where every one must reach the goal."""

    message: str
    failure: Rollout | None = None


def try_in_environment(champion: Champion, task: RewardTask) -> Trial:
    score = returns_of(champion)
    lowest = min(score.returns)
    if task.goal_binds_each_episode and task.goal is not None and not score.passes:
        episode = played_episode(champion, 0, score.returns.index(lowest))
        return Trial(
            f"The episode of reset(seed={episode.seed}) ends at step {len(episode):,} with a return of "
            f"{show_return(lowest)}, and {show_return(task.goal)} is the target.",
            episode,
        )
    message = (
        f"An environment can only be tried, so there is no proof. On {score.episodes:,} fresh episodes: "
        f"{return_text(score.to_data())}, and {show_return(lowest)} at the lowest."
    )
    if task.goal is not None:
        message += f" The mean {'reaches' if score.passes else 'is below'} the target of {show_return(task.goal)}."
    return Trial(message)
