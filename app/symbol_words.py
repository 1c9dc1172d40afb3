"""An episode's inputs by their names."""

from memgp.tasks import Episode, Task
from memgp.tasks.task import lexicon_of

_MOST_STEPS_SPELLED = 60


def input_name(task: Task, episode: Episode, step: int, column: int) -> str | None:
    """What the task calls that input on that step, or None if it is a number or none of the task's own."""
    return lexicon_of(task).input_name(episode.inputs[step].tolist(), column)


def spelled(task: Task, episode: Episode, last_step: int) -> str:
    """The steps up to that one, by name, such as `3 + 4 ask`."""
    lexicon, first = lexicon_of(task), max(0, last_step + 1 - _MOST_STEPS_SPELLED)
    steps = []
    for row in episode.inputs[first : last_step + 1].tolist():
        shown = [value if isinstance(value, str) else f"{value:.15g}" for value in lexicon.named(row)]
        steps.append(shown[0] if lexicon.asks_by_name or len(shown) == 1 else f"[{', '.join(shown)}]")
    return " ".join(["…"] * bool(first) + steps)
