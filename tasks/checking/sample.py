"""A few episodes of a task, with the steps that they were made from, for the checks to look at."""

import copy
from collections.abc import Iterable, Iterator
from itertools import islice

from ..episode import MAX_STEPS, Episode, Step
from ..task import Purpose, Task, check_shapes

_EPISODES, _STEPS = 50, 10_000
# Before saying that a task never does something, look much further.
_SEARCHED_EPISODES, _SEARCHED_STEPS = 1000, 1_000_000


class Sample:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.taught: list[tuple[list[Step], Episode]] = []
        # An episode keeps no trace of an answer that was ignored, so a copy of the task notes its steps.
        watched = copy.copy(task)
        object.__setattr__(watched, "teach", self._teach)
        self.test_episodes = list(_draw(watched, "test"))
        self.episodes = list(self.test_episodes)
        if type(task).episodes is not Task.episodes:  # it may train on episodes of another kind
            self.episodes += _draw(watched, "training")

    def _teach(self, steps: Iterable[Step], size: int | None = None) -> Episode:
        rows = list(islice(steps, MAX_STEPS + 1))
        episode = self.task.teach(rows, size)
        self.taught.append((rows, episode))
        return episode

    def drawn_again(self) -> Iterator[Episode]:
        """What the seed of `test_episodes` gives a second time."""
        return _draw(self.task, "test")

    def many_episodes(self) -> Iterator[Episode]:
        yield from self.episodes
        yield from _draw(self.task, "training", _SEARCHED_EPISODES, _SEARCHED_STEPS)


def _draw(task: Task, purpose: Purpose, count: int = _EPISODES, steps: int = _STEPS) -> Iterator[Episode]:
    for episode in islice(task.episodes(count, 0, purpose), count):
        yield check_shapes(task, episode)
        steps -= len(episode)
        if steps <= 0:
            return
