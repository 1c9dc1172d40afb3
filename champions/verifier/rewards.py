"""`verify` in an environment. Its code is closed to us, so there is no proof: only what was played."""

from typing import NamedTuple

from memgp.tasks.environments.base import Rollout

from ..champion import Champion
from ..returns import interval_text, played_episode, return_text, returns_of, reward_task, show_return


class Trial(NamedTuple):
    """`failure` is an episode that falls short where every one must reach the goal, and `cause` says by how much."""

    message: str
    failure: Rollout | None = None
    size: int = 0
    cause: str = ""


def try_in_environment(champion: Champion) -> Trial:
    task, score = reward_task(champion), returns_of(champion)
    lowest = min(score.returns)
    if task.goal_binds_each_episode and task.goal is not None and not score.passes:
        episode = played_episode(champion, 0, score.returns.index(lowest))
        size = task.size_of(episode)
        cause = f"the return is {show_return(lowest)}, and the target is {show_return(task.goal)}"
        where = f"{task.size_option or 'length'} {size:,}, from reset(seed={episode.seed})"
        return Trial(
            f"Fails at {where}: {cause}. It is the worst of {score.episodes:,} episodes.", episode, size, cause
        )
    kind = "fresh episodes" if score.seeds_matter else "episodes"
    message = (
        f"An environment can only be tried, so there is no proof. On {score.episodes:,} {kind}: "
        f"{return_text(score.to_data())}, and {show_return(lowest)} at the lowest. {interval_text(score.to_data())}"
    )
    if task.goal is not None:
        message += f" The mean {'reaches' if score.passes else 'is below'} the target of {show_return(task.goal)}."
    return Trial(message)
