"""What `train` and `test` say of a champion in an environment."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..success_words import figure
from ..words import percent, plural

if TYPE_CHECKING:
    from memgp.champions import Champion

_TRAINING_KEYS = (
    "mean_return",
    "return_std",
    "return_interval",
    "seeds_matter",
    "target",
    "episodes",
    "environment_steps",
    "recorded",
    "nothing_better",
)
_READ_REWARD = (
    "The champion is not clearly better. It cannot see its rewards: if it needs them, train with --read-reward."
)

Summary = tuple[dict[str, Any], list[str]]


def test_summary(champion: "Champion", episodes: int | None, seed: int) -> Summary:
    """The JSON keys, and the lines."""
    from memgp.champions.returns import baseline_data, baselines_text, interval_text, returns_of

    score = returns_of(champion, episodes, seed)
    scores, baselines = score.to_data(), baseline_data(champion, score, seed)
    return scores | {"baselines": baselines}, [
        f"{champion.name}: mean return {figure(score)} on {_counted(scores)} of {champion.task}.",
        interval_text(scores),
        baselines_text(baselines),
        _target_line(champion, scores),
    ]


def training_summary(champion: "Champion", baselines: Mapping[str, Any] | None) -> Summary:
    """There are no baselines where the champion could not be tested."""
    from memgp.champions.returns import baselines_text, beats_baselines, interval_text, return_text

    record = champion.record["training"]
    data = {key: record.get(key) for key in _TRAINING_KEYS} | {"baselines": baselines}
    lines = _search_lines(record)
    if baselines is None:
        return data, [*lines, f"The champion could not be tested: {record['untested']}"]
    lines.append(f"Mean {return_text(record)} on {_counted(record)}, in the real environment.")
    lines += [interval_text(record), baselines_text(baselines)]
    may_read_reward = "read_reward" in champion.task.rules() and "read_reward" not in champion.task.options
    is_unfinished = record["solved_after"] is None and not record["nothing_better"]
    if may_read_reward and is_unfinished and not beats_baselines(record, baselines):
        lines.append(_READ_REWARD)
    return data, [*lines, _target_line(champion, record)]


def _counted(scores: Mapping[str, Any]) -> str:
    return plural(scores["episodes"], "fresh episode" if scores["seeds_matter"] else "episode")


def _search_lines(record: Mapping[str, Any]) -> list[str]:
    steps = plural(record["environment_steps"], "step")
    if record["recorded"]:
        how = f"The search ran on a recording, as actions change no observation. It took {steps} in the environment."
    else:
        how = f"The search took {steps} in the environment, without a recording."
    lines, budget = [how], record["settings"].get("steps")
    if budget and record["environment_steps"] > budget:
        lines.append(f"That is more than the budget of {budget:,}, as a generation is always finished.")
    if record["nothing_better"]:
        lines.append("At each recorded step it takes the action that paid most. Other runs of actions were not tried.")
    return lines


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
