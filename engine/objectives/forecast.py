"""Forecast a series. How good a forecast is: NMSE for each period, beside two baselines, and the values to come."""

from dataclasses import dataclass

import numpy as np

from memgp.tasks import Episode
from memgp.tasks.episode import Floats
from memgp.tasks.options import Option
from memgp.tasks.series.forecast import Forecast

from ..runtime.batch import Batch, batch_of
from ..runtime.execution import Score, evaluate, mistakes
from ..runtime.program import Program
from ..runtime.trace import Trace
from .objective import Objective
from .problem import Problem, forecast_problem

AHEAD = Option(5, "Values to forecast past the end", 0, 10_000)
_AR_ORDER = 9


class Forecasting(Objective):
    """Success is the share of values within the tolerance. Every forecast has errors, so none is ever solved."""

    task: Forecast

    def problem(self, training: list[Episode], lessons: list[Episode], tuned: bool) -> Problem:
        return forecast_problem(self.task, training[0], self.task.variance)

    def solves(self, fitness: float) -> bool:
        return False

    def success(self, program: Program, batch: Batch) -> float:
        return 100 * float((~mistakes(program.packed, batch)[0, :-1]).mean())

    def test(self, program: Program, count: int | None = None, seed: int = 0) -> Score:
        batch = batch_of(self.task, list(self.task.episodes(self._test_count(count), seed)))
        wrong = mistakes(program.packed, batch)[0, self.task.periods[1].start - 1 : -1]
        return Score(100 * float((~wrong).mean()), 1)


@dataclass(frozen=True)
class Assessment:
    """`predicted[i]` is the forecast of value i + 1. `nmse` is by model, then by period."""

    predicted: list[float]
    nmse: dict[str, dict[str, float]]
    next_values: list[float]


def nmse(task: Forecast, predicted: Floats, first: int = 1) -> dict[str, float]:
    """Values before index `first` have no forecast, and are left out."""
    with np.errstate(all="ignore"):
        errors = np.nan_to_num((predicted[: len(task.series) - 1] - task.series[1:]) ** 2, nan=np.inf, posinf=np.inf)
        return {
            name: float(errors[max(start, first) - 1 : stop - 1].mean() / task.variance)
            for name, start, stop in task.periods
        }


def _autoregression(task: Forecast, order: int) -> Floats:
    """Least squares with an intercept, fitted on the training period."""
    series, stop = task.series, task.periods[0].stop
    series = series - (centre := series[:stop].mean())
    windows = np.lib.stride_tricks.sliding_window_view(series, order)
    features = np.column_stack([windows, np.full(len(windows), series[:stop].std())])
    weights = np.linalg.lstsq(features[: stop - order], series[order:stop])[0]
    return np.concatenate([np.zeros(order - 1), features @ weights + centre])


def assess(program: Program, task: Forecast, ahead: int = AHEAD.default) -> Assessment:
    trace = Trace(program, task, next(task.episodes(1)))
    order = min(_AR_ORDER, task.periods[0].stop // 4)
    scores = {
        "champion": nmse(task, trace.answers),
        "last value": nmse(task, task.series),
        f"AR({order})": nmse(task, _autoregression(task, order), order),
    }
    # Past the end, each forecast is read back as if it were the truth.
    row, next_values = np.array([[trace.answers[-1], *trace.states[-1]]]), []
    for _ in range(AHEAD.read("ahead", ahead)):
        next_values.append(float(row[0, 0]))
        row = evaluate(program, row, program.taps)[1]
    return Assessment(trace.answers.tolist(), scores, next_values)
