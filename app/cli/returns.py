"""What `train` and `test` say of a champion in an environment."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..success_words import figure
from ..words import percent, plural

if TYPE_CHECKING:
    from memgp.champions import Champion
    from memgp.engine import Score


def test_lines(champion: "Champion", score: "Score") -> list[str]:
    counted = plural(score.episodes, "fresh episode")
    return [
        f"{champion.name}: mean return {figure(score)} on {counted} of {champion.task}.",
        _target_line(champion, score.to_data()),
    ]


def _target_line(champion: "Champion", scores: Mapping[str, Any]) -> str:
    from memgp.champions.returns import reward_task, show_return
    from memgp.tasks.environments.base import reaches

    task = reward_task(champion)
    if task.goal is None:
        return "No target is set, so nothing counts as solved. Give one with --target RETURN."
    target, share = show_return(task.goal), percent(scores["success"])
    if task.goal_binds_each_episode:
        return f"{share} of the episodes reach the target of {target}, which each must."
    verb = "reaches" if reaches(scores["mean_return"], task.goal) else "is below"
    return f"The mean {verb} the target of {target}; {share} of the episodes reach it."
