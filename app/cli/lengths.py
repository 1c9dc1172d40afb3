"""A new champion's success by length, on a task that keeps long episodes from the search."""

from memgp.champions import Champion
from memgp.champions.success import score_from_data
from memgp.champions.verifier.sampling import has_sizes
from memgp.engine import Score
from memgp.tasks import Task

from ..success_words import accuracy_text, trained_sizes
from ..words import percent, plural


def success_by_length(champion: Champion, seed: int) -> dict[str, Score]:
    """At the lengths that training may see, at the run's own, and at the task's usual ones."""
    task, record = champion.task, champion.record["training"]
    if task.training_limit is None or task.size_option is None or not has_sizes(task):
        return {}
    own = str(getattr(task, task.size_option))
    scores = {}
    for length in dict.fromkeys([trained_sizes(task), own, str(task.rules()[task.size_option].default)]):
        if length == own:
            scores[length] = score_from_data(record)
        else:
            scores[length] = champion.with_options(**{task.size_option: length}).test(seed=seed)
    return scores


def length_lines(champion: Champion, scores: dict[str, Score]) -> list[str]:
    lines = []
    for length, score in scores.items():
        remark = ", as in training" if length == trained_sizes(champion.task) else ""
        counted = plural(score.episodes, "fresh episode")
        lines.append(f"Success {percent(score.success)} on {counted} of {champion.task.size_option} {length}{remark}.")
        if accuracy := accuracy_text(champion, score):
            lines.append(f"  {accuracy}")
    return lines


def task_text(task: Task) -> str:
    """The task with its options, but without a length that changes nothing."""
    if not task.size_option or has_sizes(task):
        return str(task)
    ignored = f"{task.size_option.replace('_', ' ')} {getattr(task, task.size_option)}"
    return ", ".join(word for word in str(task).split(", ") if word != ignored)
