"""Estimators for scikit-learn. They need the extra `sklearn`."""

from collections import Counter
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from memgp.engine import Settings
from memgp.tasks import Examples, InputError
from memgp.tasks.examples.given import is_frame, is_list, text_of

from .predicting import as_examples
from .training import Training

__all__ = ["RuleClassifier", "RuleRegressor"]


class _RuleEstimator(BaseEstimator):  # type: ignore[misc]
    """`X` has a sequence for each answer in `y`. Or it is a DataFrame with a row for each, read as a file would be.

    `settings` are further keywords of `Settings`. After `fit`, `champion_` is the program, trained on all of `X`.
    """

    _answers: ClassVar[str]

    def __init__(
        self,
        *,
        group: str | None = None,
        string: str | None = None,
        evaluations: int | None = None,
        random_state: int = 0,
        settings: dict[str, Any] | None = None,
    ) -> None:
        self.group, self.string = group, string
        self.evaluations, self.random_state, self.settings = evaluations, random_state, settings

    def fit(self, X: Any, y: Any) -> Self:
        given = {"seed": self.random_state, "evaluations": self.evaluations} | (self.settings or {})
        training = Training(self._examples(X, _one_for_each(X, y)), Settings.from_data(given))
        for _ in training:
            pass
        self.champion_ = training._best_so_far()
        return self

    def _examples(self, X: Any, y: list[Any]) -> Examples:
        reading: dict[str, Any] = {"group": self.group, "string": self.string, "answers": self._answers}
        if not is_frame(X):
            return Examples.whole(X, y, reading)
        title = "answer"
        while title in X.columns:
            title += "_"
        return Examples.whole(X.assign(**{title: y}), None, reading | {"column": title})

    def _words(self, X: Any) -> list[Any]:
        """A sequence of several inputs gets its answer on its last step."""
        check_is_fitted(self)
        return [answers[-1] if is_list(answers) else answers for answers in self.champion_.predict(X)]


class RuleClassifier(ClassifierMixin, _RuleEstimator):  # type: ignore[misc]
    _answers = "classes"

    def fit(self, X: Any, y: Any) -> Self:
        super().fit(X, y)
        counts = Counter(_one_for_each(X, y))
        self.classes_, self._commonest = np.array(sorted(counts)), counts.most_common(1)[0][0]
        return self

    def predict(self, X: Any) -> Any:
        """Where the program gives a number that is no class, the answer is the commonest class."""
        words, answer = self._words(X), as_examples(self.champion_.task).columns.answer
        class_of = {answer.symbol_in(text_of(each)): each for each in self.classes_}
        return np.array([class_of.get(word, self._commonest) for word in words], self.classes_.dtype)


class RuleRegressor(RegressorMixin, _RuleEstimator):  # type: ignore[misc]
    _answers = "real"

    def predict(self, X: Any) -> Any:
        return np.array(self._words(X), float)


def _one_for_each(X: Any, y: Any) -> list[Any]:
    answers = list(y) if is_list(y) else []
    if len(answers) != len(X) or any(is_list(answer) or not text_of(answer) or answer != answer for answer in answers):
        raise InputError(
            f"y must have one answer for each of the {len(X):,} items of X. For an answer on every step, give a "
            "DataFrame with a row for each step. If some steps have none, train on `Examples`."
        )
    return answers
