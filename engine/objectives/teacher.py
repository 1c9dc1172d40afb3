"""Copy a teacher: every action counts, and the list's contents are never checked."""

from collections.abc import Sequence

import numpy as np

from memgp.tasks import Episode

from .exam import CaseExam, Exam
from .objective import Objective
from .problem import Problem, list_problem
from .scoring import CaseScorer, Scorer, distinct_cases, taught_rows
from .smooth import SmoothCaseExam, SmoothEpisodeExam, SmoothExam


class Teacher(Objective):
    """Until its first mistake, a stateless agent reads what the teacher reads. So a case is one row of inputs."""

    def scorer(self, episodes: Sequence[Episode], *, stateless: bool = False) -> Scorer:
        return CaseScorer(self.task, episodes) if stateless else super().scorer(episodes)

    def exam(self, training: list[Episode], *, stateless: bool = False) -> Exam:
        return CaseExam(self.task, training) if stateless else super().exam(training)

    def smooth_exam(self, training: list[Episode], *, stateless: bool = False) -> SmoothExam:
        return SmoothCaseExam(self.task, training) if stateless else SmoothEpisodeExam(self.task, training)

    def needs_no_state(self, training: list[Episode]) -> bool:
        cases = distinct_cases([taught_rows(self.task, episode) for episode in training])
        return len(np.unique(cases.columns.T, axis=0)) == len(cases.actions)

    def problem(self, training: list[Episode], lessons: list[Episode], tuned: bool) -> Problem:
        return list_problem(self.task, training, lessons, tuned)
