"""The cases that the tuned search selects on: a part of the training episodes, and the failures met since."""

from typing import Any, Protocol

import numpy as np

from memgp.tasks import Episode, Task
from memgp.tasks.episode import Floats

from ..runtime.data import typed
from ..runtime.execution import Marks
from ..runtime.program import Programs
from .lessons import StoredEpisode, with_lesson
from .scoring import Cases, EpisodeScorer, distinct_cases, taught_rows, wrong_cases

FIRST_CASES, NEW_CASES, FIRST_EPISODES = 200, 8, 8


class Exam(Protocol):
    def wrong(self, programs: Programs) -> Marks:
        """For each program, the cases that it fails."""

    def learn(self, episode: Episode, failed: Programs) -> None:
        """Add cases from an episode that this program fails."""

    def save(self) -> Any: ...

    def load(self, data: Any) -> None: ...


def _rows(cases: Cases) -> Floats:
    return np.column_stack([cases.columns.T, cases.actions])


class CaseExam:
    """For stateless teams under a teacher, a case is one row of inputs with its right action."""

    def __init__(self, task: Task, training: list[Episode]) -> None:
        self._task = task
        cases = distinct_cases([taught_rows(task, episode) for episode in training])
        recurring_first = np.argsort(-np.diff(cases.starts), kind="stable")
        self._cases = distinct_cases([_rows(cases)[recurring_first[:FIRST_CASES]]])

    def wrong(self, programs: Programs) -> Marks:
        return wrong_cases(programs, self._cases)

    def learn(self, episode: Episode, failed: Programs) -> None:
        cases = distinct_cases([taught_rows(self._task, episode)])
        missed = _rows(cases)[wrong_cases(failed, cases)[0]]
        self._cases = distinct_cases([np.concatenate([_rows(self._cases), missed[:NEW_CASES]])])

    def save(self) -> Any:
        return _rows(self._cases).tolist()

    def load(self, data: Any) -> None:
        rows = np.array(typed(data, list[list[float]]))
        if rows.shape[1] != len(self._task.input_names) + 1:
            raise ValueError("the cases do not fit the task")
        self._cases = distinct_cases([rows])


class EpisodeExam:
    """Otherwise a case is a judged step of an episode, which is played to its end."""

    def __init__(self, task: Task, training: list[Episode]) -> None:
        self._task, self._first = task, training[:FIRST_EPISODES] if task.uses_list else training
        self._set([])

    def _set(self, lessons: list[Episode]) -> None:
        self._lessons, self._scorer = lessons, EpisodeScorer(self._task, self._first + lessons)

    def wrong(self, programs: Programs) -> Marks:
        return self._scorer.wrong(programs)

    def learn(self, episode: Episode, failed: Programs) -> None:
        self._set(with_lesson(self._lessons, episode))

    def save(self) -> Any:
        return [StoredEpisode.of(lesson) for lesson in self._lessons]

    def load(self, data: Any) -> None:
        self._set([lesson.episode(self._task) for lesson in typed(data, list[StoredEpisode])])
