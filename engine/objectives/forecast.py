"""Forecast a series. How good a forecast is: NMSE for each period, beside baselines, and the values to come."""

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
from .baselines import baselines
from .objective import BlowUpCheck, Objective, Summary
from .problem import Problem, forecast_problem
from .scoring import EpisodeScorer

AHEAD = Option(5, "Values to forecast past the end", 0, 10_000)
_BLOW_UP_DEVIATIONS = 5


class Forecasting(Objective):
    """Success is the share of values within the tolerance. Every forecast has errors, so none is ever solved."""

    task: Forecast
    continuous = True

    @property
    def season(self) -> int:
        return self.task.seasonal_lag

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
        data = {
            "nmse": assessment.nmse["champion"],
            "baselines": assessment.baselines,
            "beaten_by": assessment.beaten_by,
            "season": task.seasonal_lag or None,
            "next": assessment.next_values,
        }
        split = task.periods[0].stop
        opening = f"Trained on the first {split:,} values and tested on the last {len(task.series) - split:,}."
        closing = assessment.comparison()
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

    @property
    def baselines(self) -> dict[str, dict[str, float]]:
        return {model: scores for model, scores in self.nmse.items() if model != "champion"}

    @property
    def beaten_by(self) -> dict[str, list[str]]:
        """For each test period, the baselines with a smaller error than the champion's, best first."""
        _, *tests = self.nmse["champion"]
        return {period: self._better_than_champion(period) for period in tests}

    def _better_than_champion(self, period: str) -> list[str]:
        errors = {model: scores[period] for model, scores in self.baselines.items()}
        better = [model for model in errors if errors[model] < self.nmse["champion"][period]]
        return sorted(better, key=errors.__getitem__)

    def comparison(self) -> list[str]:
        """A sentence for each test period, which says whether a baseline wins."""
        lines = []
        for period, better in self.beaten_by.items():
            where = period if len(self.beaten_by) > 1 else "the test period"
            if not better:
                lines.append(f"No baseline beats the champion on {where}.")
                continue
            theirs, ours = self.nmse[better[0]][period], self.nmse["champion"][period]
            lines.append(f"A baseline beats the champion on {where}: {better[0]}, {theirs:.3g} against {ours:.3g}.")
        return lines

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


def assess(program: Program, task: Forecast, ahead: int = AHEAD.default) -> Assessment:
    trace = Trace(program, task, next(task.episodes(1)))
    scores = {"champion": nmse(task, trace.answers, task.seasonal_lag + 1)}
    scores |= {model: nmse(task, *baseline) for model, baseline in baselines(task).items()}
    # Past the end, each forecast is read back as if it were the truth.
    row, next_values = np.array([[trace.answers[-1], *trace.states[-1]]]), []
    for _ in range(AHEAD.read("ahead", ahead)):
        next_values.append(float(row[0, 0]))
        row = evaluate(program, row, program.taps)[1]
    return Assessment(trace.answers.tolist(), scores, next_values)
