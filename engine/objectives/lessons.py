"""Lessons: the counterexamples that a search keeps learning from."""

from typing import NamedTuple

import numpy as np

from memgp.tasks import Episode, Task

_MOST_LESSONS = 40


def with_lesson(lessons: list[Episode], new: Episode) -> list[Episode]:
    """The oldest goes when there are too many."""
    return [*lessons, new][-_MOST_LESSONS:]


class StoredEpisode(NamedTuple):
    """A counterexample in a checkpoint. An answer is None where none is asked."""

    inputs: list[list[float]]
    items: list[float]
    actions: list[int]
    answers: list[float | None]

    @classmethod
    def of(cls, episode: Episode) -> "StoredEpisode":
        answers = [None if answer != answer else answer for answer in episode.answers.tolist()]
        return cls(episode.inputs.tolist(), episode.items.tolist(), episode.actions.tolist(), answers)

    def episode(self, task: Task) -> Episode:
        steps = len(self.actions)
        inputs = np.array(self.inputs, float).reshape(steps, len(task.inputs))
        items, answers = (np.array(values, float).reshape(steps) for values in (self.items, self.answers))
        return Episode(inputs, items, np.array(self.actions, np.int64), answers, steps)
