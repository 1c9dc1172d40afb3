"""The scoring for each kind of task."""

from collections.abc import Callable
from typing import Any

from ...search.learner import Assignment
from .answers import AnswerScoring
from .examples import ExampleScoring
from .rewards.survey import reward_scoring
from .scoring import Scoring

# By what the task wants.
_SCORINGS: dict[str, Callable[[Assignment, Any], Scoring]] = {
    "answers": AnswerScoring,
    "examples": ExampleScoring,
    "reward": reward_scoring,
}


def scoring_for(assignment: Assignment, stored: Any = None) -> Scoring:
    """`stored` is what a scoring saved. A ValueError refuses any flaw in it."""
    return _SCORINGS[assignment.objective.task.wants](assignment, stored)
