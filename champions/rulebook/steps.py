"""The steps from which rules are read."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from memgp.engine.runtime.batch import LOG_READ, batch_of
from memgp.engine.runtime.execution import affordable, failures, record
from memgp.engine.runtime.program import Program
from memgp.tasks import Episode, Task

_EPISODES, _MOST_STEPS = 100, 20_000


class Place(NamedTuple):
    """A step of one of the test's episodes, by their positions."""

    episode: int
    step: int


class Steps:
    """Every step of the test's first episodes, and the first mistake of each failing one among `tested`.

    `read`, `roles` and `asked` have a row for each of `places`. Only a team that chose its memory logs its roles.
    """

    def __init__(self, program: Program, task: Task, tested: int) -> None:
        self.program, self.task = program, task
        self.episodes = affordable(task, _EPISODES, _MOST_STEPS)
        self.places: list[Place] = []
        self.first_mistakes: set[int] = set()
        logs, asked = [], []
        for index, episode in self._chosen(tested):
            log, wrong = record(program, batch_of(task, [episode]))
            first_mistake = np.flatnonzero(wrong)[:1].tolist()
            kept = list(range(len(episode))) if index < self.episodes else first_mistake
            if first_mistake and index < tested:
                self.first_mistakes.add(len(self.places) + kept.index(first_mistake[0]))
            self.places += [Place(index, step) for step in kept]
            logs.append(log[kept, LOG_READ:])
            asked.append(~np.isnan(episode.answers[kept]))
        self.read, self.roles = np.hsplit(np.concatenate(logs), [program.width])
        self.asked = np.concatenate(asked)

    def _chosen(self, tested: int) -> Iterator[tuple[int, Episode]]:
        episodes = self.task.episodes(max(tested, self.episodes))
        yield from enumerate(islice(episodes, self.episodes))
        for offset, episode in failures(self.program, self.task, episodes):
            yield self.episodes + offset, episode

    def has_next(self, row: int) -> bool:
        """Whether the next row is the next step."""
        episode, step = self.places[row]
        return row + 1 < len(self.places) and self.places[row + 1] == (episode, step + 1)
