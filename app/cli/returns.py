"""What `train` and `test` say of a champion in an environment."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..success_words import figure
from ..words import percent, plural

if TYPE_CHECKING:
    from memgp.champions import Champion
    from memgp.engine import Score

_TRAINING_KEYS = ("mean_return", "return_std", "target", "episodes", "environment_steps", "recorded", "nothing_better")


def test_lines(champion: "Champion", score: "Score") -> list[str]:
    counted = plural(score.episodes, "fresh episode")
    return [
        f"{champion.name}: mean return {figure(score)} on {counted} of {champion.task}.",
        _target_line(champion, score.to_data()),
    ]


def training_data(champion: "Champion") -> dict[str, Any]:
    return {key: champion.record["training"].get(key) for key in _TRAINING_KEYS}


def training_lines(champion: "Champion") -> list[str]:
    from memgp.champions.returns import return_text

    record = champion.record["training"]
    steps = plural(record["environment_steps"], "step")
    if record["recorded"]:
        how = f"The search ran on a recording, as actions change no observation. It took {steps} in the environment."
    else:
        how = f"The search took {steps} in the environment, without a recording."
    lines, budget = [how], record["settings"].get("steps")
    if budget and record["environment_steps"] > budget:
        lines.append(f"That is more than the budget of {budget:,}, as a generation is always finished.")
    if record["nothing_better"]:
        lines.append("The recorded rewards allow no better.")
    if "untested" in record:
        return [*lines, f"The champion could not be tested: {record['untested']}"]
    counted = plural(record["episodes"], "fresh episode")
    lines.append(f"Mean {return_text(record)} on {counted}, in the real environment.")
    return [*lines, _target_line(champion, record)]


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
