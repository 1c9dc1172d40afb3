"""Tracing typed rows of which the task cannot say what is right: nothing is wanted, so nothing is a mistake."""

from memgp.tasks import Episode, Task


def task_to_trace(task: Task, episode: Episode) -> Task:
    """With no teacher there are no right actions, so the answers are judged, of which none is wanted."""
    return task.replace(fitness="outcome") if task.judges_actions and not episode.is_taught else task
