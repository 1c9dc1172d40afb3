"""A new champion's success by length, on a task that keeps long episodes from the search."""

from memgp.champions import Champion
from memgp.engine import Score

from ..words import percent, plural


def success_by_length(champion: Champion, seed: int) -> dict[str, Score]:
    """At the lengths that training may see, at the run's own, and at the task's usual ones."""
    task, record = champion.task, champion.record["training"]
    if task.training_limit is None or task.size_option is None:
        return {}
    own = str(getattr(task, task.size_option))
    scores = {}
    for length in dict.fromkeys([_seen(champion), own, str(task.rules()[task.size_option].default)]):
        if length == own:
            scores[length] = Score(record["success"], record["episodes"])
        else:
            scores[length] = champion.with_options(**{task.size_option: length}).test(seed=seed)
    return scores


def length_lines(champion: Champion, scores: dict[str, Score]) -> list[str]:
    lines = []
    for length, (success, episodes) in scores.items():
        remark = ", as in training" if length == _seen(champion) else ""
        counted = plural(episodes, "fresh episode")
        lines.append(f"Success {percent(success)} on {counted} of {champion.task.size_option} {length}{remark}.")
    return lines


def _seen(champion: Champion) -> str:
    task = champion.task
    return str(task.options.get("train_length", f"1-{task.training_limit}"))
