"""Forecast a series. How good a forecast is: NMSE for each period, beside two baselines, and the values to come."""

from dataclasses import dataclass

import numpy as np

from memgp.tasks import Episode
from memgp.tasks.episode import Floats
from memgp.tasks.options import Option
from memgp.tasks.series.forecast import Forecast

from ..runtime.agent import number
from ..runtime.batch import Batch, batch_of
from ..runtime.execution import Score, evaluate, mistakes
from ..runtime.program import Program
from ..runtime.trace import Trace
from .objective import BlowUpCheck, Objective, Summary
from .problem import Problem, forecast_problem
from .scoring import EpisodeScorer

AHEAD = Option(5, "Values to forecast past the end", 0, 10_000)
_AR_ORDER = 9
_BLOW_UP_DEVIATIONS = 5


class Forecasting(Objective):
    """Success is the share of values within the tolerance. Every forecast has errors, so none is ever solved."""

    task: Forecast
    continuous = True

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

    def impact_score(self, scorer: EpisodeScorer, program: Program) -> float:
        return float(100 - 100 * scorer.wrong(program.packed).mean())

    def errors(self, predicted: Floats) -> dict[str, float]:
        return nmse(self.task, predicted)

    def check_blow_up(self, program: Program) -> BlowUpCheck:
        task = self.task
        trace = Trace(program, task, next(task.episodes(1)))
        limit = _BLOW_UP_DEVIATIONS * max(task.variance**0.5, float(task.series.std()))
        within_limit = np.abs(trace.answers - trace.episode.answers)[:-1] <= limit
        if within_limit.all():
            return BlowUpCheck(
                passed=f"It does not blow up on these {len(trace):,} values: "
                f"no forecast is off by {_BLOW_UP_DEVIATIONS} standard deviations."
            )
        step = int(np.argmin(within_limit))
        return BlowUpCheck(task.from_rows(trace.episode.inputs[: step + 2]), step)

    def summary(self, program: Program, ahead: int | None = None) -> Summary:
        task = self.task
        assessment = assess(program, task, AHEAD.default if ahead is None else ahead)
        baselines = {model: scores for model, scores in assessment.nmse.items() if model != "champion"}
        data = {"nmse": assessment.nmse["champion"], "baselines": baselines, "next": assessment.next_values}
        split = task.periods[0].stop
        opening = f"Trained on the first {split:,} values and tested on the last {len(task.series) - split:,}."
        closing = []
        if assessment.next_values:
            following = ", ".join(number(value, 6) for value in assessment.next_values)
            closing.append(f"The last value is {number(task.series[-1], 6)}. Next values: {following}")
        return Summary(data, opening, assessment.table(), closing)


@dataclass(frozen=True)
class Assessment:
    """`predicted[i]` is the forecast of value i + 1. `nmse` is by model, then by period."""

    predicted: list[float]
    nmse: dict[str, dict[str, float]]
    next_values: list[float]

    def table(self) -> list[list[str]]:
        """A header, then a row of NMSE for each model."""
        rows = [[model, *(f"{score:.3g}" for score in scores.values())] for model, scores in self.nmse.items()]
        return [["NMSE", *self.nmse["champion"]], *rows]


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
