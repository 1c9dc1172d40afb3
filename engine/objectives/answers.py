"""Give the right answers, by whatever means."""

from memgp.tasks import Episode

from .objective import Objective
from .problem import Problem, answer_problem, list_problem


class Answers(Objective):
    def problem(self, training: list[Episode], lessons: list[Episode], tuned: bool) -> Problem:
        if self.task.uses_list:
            return list_problem(self.task, training, lessons, tuned)
        return answer_problem(self.task, training + lessons)
