"""A champion's success figure in words, the same wherever it is shown. In an environment it is a return."""

from typing import TYPE_CHECKING

from .words import percent, plural

if TYPE_CHECKING:
    from memgp.champions import Champion
    from memgp.engine import Score
    from memgp.tasks import Task


def trained_sizes(task: "Task") -> str:
    """Such as `1-40`, of a task that keeps long episodes from the search."""
    return str(task.options.get("train_length", f"1-{task.training_limit}"))


def at_size(task: "Task", in_training: bool = False) -> str:
    """Such as ` at length 41-500`. Empty where training and the test have episodes of one size."""
    if task.training_limit is None or task.size_option is None:
        return ""
    return f" at {task.size_option} {trained_sizes(task) if in_training else getattr(task, task.size_option)}"


def success_text(champion: "Champion", score: "Score") -> str:
    """Such as `39.4% of 1,000 episodes`, or `0.98 ± 0.012 on 100 episodes`."""
    if champion.task.wants == "forecast":  # its one episode is scored value by value
        return f"{percent(score.success)} of the test values"
    if _rmse(score) is not None:
        return f"{figure(score)} on the held-out answers"
    if champion.task.wants == "examples":
        return f"{percent(score.success)} of the held-out answers"
    joint = "on" if _mean_return(score) is not None else "of"
    return f"{figure(score)} {joint} {plural(score.episodes, 'episode')}"


def named_success(champion: "Champion", score: "Score") -> str:
    """`success_text`, after the word for what it measures."""
    return f"{measure(score)} {success_text(champion, score)}"


def accuracy_text(champion: "Champion", score: "Score") -> str:
    """The share of right answers, and what the best constant answer scores. Empty where a score has neither."""
    from memgp.tasks.teacher import ACTIONS

    task, baseline = champion.task, score.baseline
    if score.accuracy is None or baseline is None:
        return ""
    if task.judges_actions:
        judged, constant = "actions", f"doing {ACTIONS[int(baseline.answer)]}"
    else:
        judged, constant = "answers", f"answering {task.show_item(baseline.answer)}"
    return (
        f"{percent(score.accuracy)} of {judged} are right. "
        f"Always {constant} gets {percent(baseline.accuracy)} right, and success {percent(baseline.success)}."
    )


def measure(score: "Score") -> str:
    if _rmse(score) is not None:
        return "rmse"
    return "success" if _mean_return(score) is None else "return"


def figure(score: "Score") -> str:
    """Such as `39.4%`, or `0.98 ± 0.012`."""
    from memgp.champions.returns import show_return, show_spread

    mean = _mean_return(score)
    if mean is None:
        return percent(score.success) if _rmse(score) is None else f"{_rmse(score):.4g}"
    return f"{show_return(mean)} ± {show_spread(score.to_data()['return_std'])}"


def short_figure(score: "Score") -> str:
    """For a narrow column: `39.4%`, or `Σ 0.98` for a mean return."""
    from memgp.champions.returns import show_return

    mean = _mean_return(score)
    return percent(score.success) if mean is None else f"Σ {show_return(mean, 3)}"


def rank_of(score: "Score") -> float:
    """Higher is better, among the scores of one task."""
    mean = _mean_return(score)
    return score.success if mean is None else mean


def _rmse(score: "Score") -> float | None:
    error: float | None = score.to_data().get("rmse")
    return error


def _mean_return(score: "Score") -> float | None:
    mean: float | None = score.to_data().get("mean_return")
    return mean
