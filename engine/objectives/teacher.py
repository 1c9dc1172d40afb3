"""Copy a teacher: every action counts, and the list's contents are never checked."""

from collections.abc import Sequence

from memgp.tasks import Episode

from .exam import CaseExam, Exam
from .objective import Objective
from .problem import Problem, list_problem
from .scoring import CaseScorer, Scorer


class Teacher(Objective):
    """Until its first mistake, a stateless agent reads what the teacher reads. So a case is one row of inputs."""

    def scorer(self, episodes: Sequence[Episode], *, stateless: bool = False) -> Scorer:
        return CaseScorer(self.task, episodes) if stateless else super().scorer(episodes)

    def exam(self, training: list[Episode], *, stateless: bool = False) -> Exam:
        return CaseExam(self.task, training) if stateless else super().exam(training)

    def problem(self, training: list[Episode], lessons: list[Episode], tuned: bool) -> Problem:
        return list_problem(self.task, training, lessons, tuned)
