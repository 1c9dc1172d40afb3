"""The episode on which a champion opens. Where the test's episodes are long, that is one of about 20 steps."""

from memgp.champions import Champion
from memgp.champions.returns import tested_episode
from memgp.tasks import Episode, InputError
from memgp.tasks.task import is_built_in

SHORT = "a short episode"
_ABOUT_STEPS, _LARGEST_SIZE_TRIED = 19, 40
# An episode is long from so many steps on, or from fewer if it asks for no answer until its end.
_LONG, _LONG_WAIT = 1000, 40


def short_episode(champion: Champion) -> Episode | None:
    """None if the test's first episode will do."""
    task = champion.task
    if not task.size_option or task.wants not in ("actions", "answers"):
        return None
    usual = tested_episode(champion, 0, 0)
    is_tested_beyond_training = task.training_limit is not None and is_built_in(type(task))
    if len(usual) < (_LONG_WAIT if is_tested_beyond_training else _LONG):
        return None
    for size in range(1, _LARGEST_SIZE_TRIED):
        try:
            episode = next(task.sized(size).episodes(1))
        except InputError:
            continue
        if len(episode) >= _ABOUT_STEPS:
            return episode if len(episode) < len(usual) else None
    return None
