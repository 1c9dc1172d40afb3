"""A champion's one success figure: that of `champion.test()`, which its file keeps beside the verdict."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from memgp.engine import Score
from memgp.engine.objectives.examples.held_out import HeldOutScore
from memgp.engine.runtime.data import typed
from memgp.engine.runtime.execution import ConstantScore
from memgp.tasks import InputError
from memgp.tasks.environments.base import BrokenEnvironment
from memgp.tasks.errors import MissingTask
from memgp.tasks.task import is_built_in

if TYPE_CHECKING:
    from .champion import Champion

KEY = "tested"


class StoredReturns(Score):
    """What a file keeps of a test in an environment: the mean return and its spread, and not each episode's."""

    _data: dict[str, Any]

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Self:
        data: dict[str, Any] = {
            key: None if stored.get(key) is None else typed(stored[key], float) for key in ("success", "target")
        }
        data |= {key: typed(stored.get(key), float) for key in ("mean_return", "return_std")}
        score = cls(math.nan if data["success"] is None else data["success"], typed(stored.get("episodes"), int))
        if "return_interval" in stored:  # older files lack these two
            data["return_interval"] = stored["return_interval"] and typed(stored["return_interval"], list[float])
            data["seeds_matter"] = typed(stored.get("seeds_matter"), bool)
        score._data = data | {"episodes": score.episodes}
        return score

    def to_data(self) -> dict[str, Any]:
        return dict(self._data)


def success_of(champion: "Champion") -> Score:
    """The stored figure, or else a test."""
    return stored_success(champion) or champion.test()


def stored_success(champion: "Champion") -> Score | None:
    """The figure in the file, unless the agent or the task was changed since. The code of a user's task may be."""
    stored = champion.record.get(KEY)
    if not isinstance(stored, dict) or not is_built_in(type(champion.task)) or stored.get("digest") != champion._digest:
        return None
    try:
        if champion.task.wants == "reward":
            return StoredReturns.of(stored)
        score = _held_out_score(stored) if champion.task.wants == "examples" else score_from_data(stored)
    except InputError:
        return None
    return score if 0 <= score.success <= 100 and score.episodes > 0 else None


def _held_out_score(data: dict[str, Any]) -> HeldOutScore:
    score = HeldOutScore(*score_from_data(data))
    score.held_out = typed(data.get("held_out"), dict[str, Any])
    score.accuracy, score.rmse = (typed(data[key], float) if key in data else None for key in ("accuracy", "rmse"))
    return score


def score_from_data(data: dict[str, Any]) -> Score:
    """The reverse of `Score.to_data`. An older file has no accuracy and no baseline."""
    score = Score(typed(data.get("success"), float), typed(data.get("episodes"), int))
    if "baseline" in data:
        baseline = typed(data["baseline"], dict[str, float])
        score.accuracy = typed(data.get("accuracy"), float)
        score.baseline = ConstantScore(*(typed(baseline.get(key), float) for key in ConstantScore._fields))
    return score


def with_success(champion: "Champion", known: Score | None = None) -> "Champion":
    """With the figure in its record. `known` spares the test, and must be what `champion.test()` gives."""
    stored = {**(known or success_of(champion)).to_data(), "digest": champion._digest}
    return replace(champion, record=champion.record | {KEY: stored})


def with_stored_success(champion: "Champion") -> "Champion":
    """Ready to be saved. A figure on a user's task would not be trusted, so none is measured."""
    if "untested" in champion.record.get("training", {}):
        return champion
    with suppress(BrokenEnvironment, MissingTask):  # the champion must be saved all the same
        return with_success(champion) if is_built_in(type(champion.task)) else champion
    return champion
