"""What the command line and the app say about the task of imported champions."""

import math

from memgp.champions.exchange.choosing import Choice, Trial

from .words import percent, plural

_TIES_NAMED = 4


def describe_choice(choice: Choice, chosen: bool) -> list[str]:
    """`chosen` says that the task was found by its score, and not named by the user."""
    best = choice.best
    lines = [_task_line(best, chosen), _score_line(best)]
    if choice.ties:
        ties = "; ".join(map(str, choice.ties[:_TIES_NAMED]))
        if len(choice.ties) > _TIES_NAMED:
            ties += f"; and {len(choice.ties) - _TIES_NAMED} more"
        lines.append(f"It is a tie with: {ties}. Name the task and its options to choose another.")
    if not chosen and not best.flawless and not math.isnan(best.success):
        lines.append("If they should do better, name no task: the task and options that fit best are then found.")
    return [*lines, *best.fit.reading.assumptions]


def _task_line(best: Trial, chosen: bool) -> str:
    if not chosen:
        return f"Task: {best.fit.task}."
    if best.scores:
        return f"Task: {best.fit.task}. Of the tasks and options that fit, none scores better."
    return (
        "Nothing scores: on every task that fits, the champions fail or do no better than a guess. "
        f"Task: {best.fit.task}, which is only the first that fits. Name the task if it is another."
    )


def _score_line(trial: Trial) -> str:
    if math.isnan(trial.success):
        return "It has no target, so there is no success to measure. `memgp test` gives the return."
    episodes = plural(trial.episodes, "episode")
    tried = len(trial.successes)
    if tried == 1:
        return f"Success {percent(trial.success)} on {episodes}."
    among = f"the first {tried}" if tried < len(trial.fit.reading.agents) else str(tried)
    return f"Mean success {percent(trial.success)} on {episodes}; {trial.flawless} of {among} pass them all."
