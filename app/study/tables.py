"""A study's statistics, as tables of text."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from statistics import mean, median, pstdev
from typing import Any, NamedTuple

import numpy as np

from memgp.engine.objectives import objective_for
from memgp.tasks.episode import Floats
from memgp.tasks.registry import task_from_data

from .choices_table import CAPTION as CHOICES_CAPTION
from .choices_table import choices_table
from .folder import Study
from .memory_table import CAPTION as MEMORY_CAPTION
from .memory_table import memory_table
from .plan import Cell
from .published import published, published_longer
from .result import Result

_NEARLY_PERFECT, _SIGNIFICANT = 99.0, 0.05


class Table(NamedTuple):
    name: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def spread(values: Sequence[float]) -> str:
    return f"{mean(values):.1f} ± {pstdev(values):.1f}"


def score_text(runs: Sequence[Result]) -> str:
    """The runs' success, or their return."""
    if runs[0].mean_return is not None:
        return f"return {median(run.mean_return or 0 for run in runs):.3g}"
    return spread([run.success or 0 for run in runs])


def unsolved_at_full_success(runs: Sequence[Result]) -> str:
    """Why fewer runs are solved than the success would suggest. Empty if that is not so."""
    unsolved = [run for run in runs if not run.solved and run.mean_return is None and round(run.success or 0) == 100]
    faulted = sum(run.verdict == "fails" or run.success != 100 for run in unsolved)
    reasons = [f"{faulted} with a known mistake"] * bool(faulted)
    reasons += [f"{len(unsolved) - faulted} that the search had not accepted"] * (faulted < len(unsolved))
    return f"Not solved, though success is or rounds to 100%: {' and '.join(reasons)}." if unsolved else ""


def mean_curve(runs: Sequence[Result], length: int) -> tuple[Floats, Floats]:
    """Mean and SD of success by generation. A run that has stopped keeps its last value."""
    curves = np.array([np.pad(run.curve.success, (0, length - len(run.curve.success)), "edge") for run in runs])
    return curves.mean(axis=0), curves.std(axis=0)


def tables(study: Study) -> list[Table]:
    cells = [(cell, runs) for cell in study.cells if (runs := study.runs_of(cell))]
    scored = [(cell, runs) for cell, runs in cells if not runs[0].nmse and not runs[0].held_out]
    rewarded = [(cell, runs) for cell, runs in scored if runs[0].mean_return is not None]
    forecasts = [(cell, runs) for cell, runs in cells if runs[0].nmse]
    errors = [(cell, str(seed), error) for (cell, seed), error in sorted(study.errors.items())]
    found = [
        Table(
            "success",
            "Success on fresh episodes, mean ± SD. A run is solved if its search accepted a champion that neither the "
            "final test nor verify could fault; the interval is Wilson's, at 95%. "
            f"{_NEARLY_PERFECT:g}%+ counts the runs with that much success, whatever their verdict.",
            ("task", "learner", "success", "solved", "interval", f"{_NEARLY_PERFECT:g}%+", "paper"),
            [_success(cell, runs) for cell, runs in scored if runs[0].mean_return is None],
        ),
        Table(
            "returns",
            "The champions' mean returns on fresh seeds in the real environment: their median, least and most. A run "
            "is solved if its return reaches the target. Steps are the median that a search took in the environment.",
            ("task", "learner", "return", "least", "most", "solved", "steps"),
            [_returns(cell, runs) for cell, runs in rewarded],
        ),
        Table(
            "examples",
            "The champions on the held-out examples, in accuracy (%) or rmse: the median, least and most, and the "
            "baselines. A run is solved if it gets them all right, and they are enough to tell.",
            ("task", "learner", "measure", "median", "least", "most", "baselines", "solved"),
            [_held_out(cell, runs) for cell, runs in cells if runs[0].held_out],
        ),
        Table(
            "effort",
            "Medians: evaluations to a solution among the solved runs, and champion size. Verdicts are "
            "proven/unknown/fails.",
            ("task", "learner", "evaluations", "size", "fitness", "verdicts"),
            [_effort(cell, runs) for cell, runs in cells],
        ),
        Table("memories", MEMORY_CAPTION, *memory_table(scored)),
        Table("choices", CHOICES_CAPTION, *choices_table(cells)),
        Table(
            "generalisation",
            "Mean success of the same champions on longer episodes.",
            ("task", "learner", "sizes", "success", "paper"),
            [_longer(cell, runs) for cell, runs in scored if all(run.tests for run in runs)],
        ),
        Table(
            "forecasts",
            "NMSE on the training period, then on each test period. The ensemble is the runs' median "
            "forecast for each step.",
            ("task", "learner", "ensemble", "median run", "best in training", "runs above 1", "paper"),
            [_forecast(cell, runs) for cell, runs in forecasts],
        ),
        Table(
            "comparisons",
            "Two-sided Mann-Whitney tests, with Holm's correction over this table. A12 is the chance that a run of "
            "the first beats one of the second. Unsolved runs rank last in evaluations. "
            f"A difference is clear if p is below {_SIGNIFICANT}.",
            ("task", "first", "second", "budgets", "measure", "A12", "p", "conclusion"),
            _comparisons(cells),
        ),
        Table("errors", "Runs that crashed. The same command tries them again.", ("cell", "seed", "error"), errors),
    ]
    return [table for table in found if table.rows]


def _success(cell: Cell, runs: list[Result]) -> list[str]:
    from scipy.stats import binomtest

    solved = sum(run.solved for run in runs)
    low, high = binomtest(solved, len(runs)).proportion_ci(method="wilson")
    return [
        cell.title,
        cell.learner,
        score_text(runs),
        f"{solved}/{len(runs)}",
        f"{100 * low:.0f}-{100 * high:.0f}%",
        f"{sum((run.success or 0) >= _NEARLY_PERFECT for run in runs)}/{len(runs)}",
        published(cell),
    ]


def _returns(cell: Cell, runs: list[Result]) -> list[str]:
    returns = [run.mean_return or 0 for run in runs]
    has_target = runs[0].success is not None
    return [
        cell.title,
        cell.learner,
        *(f"{value:.4g}" for value in (median(returns), min(returns), max(returns))),
        f"{sum(run.solved for run in runs)}/{len(runs)}" if has_target else "no target",
        f"{median(run.environment_steps or 0 for run in runs):,.0f}",
    ]


def _held_out(cell: Cell, runs: list[Result]) -> list[str]:
    measure = "rmse" if "rmse" in runs[0].held_out else "accuracy"
    figures = [float(run.held_out[measure]) for run in runs]
    baselines = runs[0].held_out["baselines"]
    return [
        cell.title,
        cell.learner,
        measure,
        *(f"{value:.4g}" for value in (median(figures), min(figures), max(figures))),
        ", ".join(f"{name.replace('_', ' ')} {float(value):.4g}" for name, value in baselines.items()),
        f"{sum(run.solved for run in runs)}/{len(runs)}",
    ]


def verdict_counts(runs: Sequence[Result]) -> str:
    verdicts = Counter(run.verdict for run in runs)
    return "/".join(str(verdicts[status]) for status in ("proven", "unknown", "fails"))


def _evaluations(run: Result) -> float:
    return math.inf if run.solved_after is None else run.solved_after


def _effort(cell: Cell, runs: list[Result]) -> list[str]:
    solved = [_evaluations(run) for run in runs if run.solved]
    evaluations = f"{median(solved):,.0f}" if solved else ""
    size = f"{median(run.nodes for run in runs):g}"
    return [cell.title, cell.learner, evaluations, size, spread([run.fitness for run in runs]), verdict_counts(runs)]


def _longer(cell: Cell, runs: list[Result]) -> list[str]:
    success = [f"{mean(run.tests.get(str(size), 0) for run in runs):.1f}" for size in cell.test_at]
    return [cell.title, cell.learner, ", ".join(map(str, cell.test_at)), ", ".join(success), published_longer(cell)]


def _forecast(cell: Cell, runs: list[Result]) -> list[str]:
    objective = objective_for(task_from_data(cell.task))
    scores = np.array([[float(value) for value in run.nmse.values()] for run in runs])
    predicted = np.nan_to_num([[float(value) for value in run.predicted] for run in runs], nan=np.inf)
    columns: list[Any] = [
        list(objective.errors(np.median(predicted, axis=0)).values()),
        np.median(scores, axis=0),
        scores[scores[:, 0].argmin()],
    ]
    above_one_in_a_test = (scores[:, 1:] > 1).any(axis=1)
    blown = f"{int(above_one_in_a_test.sum())}/{len(runs)}"
    return [
        cell.title,
        cell.learner,
        *(", ".join(f"{value:.3g}" for value in column) for column in columns),
        blown,
        published(cell),
    ]


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(1, np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1)))
    return [float(p) for p in adjusted]


def _comparable(first: Cell, second: Cell) -> bool:
    """Cells of one task that differ in one thing, or in their method or memory."""
    ours, theirs = first.all_settings, second.all_settings
    differences = {key for key in ours.keys() | theirs.keys() if ours.get(key) != theirs.get(key)}
    return first.task == second.task and (len(differences) == 1 or bool(differences & {"method", "memory"}))


def compares_unequal_budgets(study: Study) -> bool:
    pairs = combinations([cell for cell in study.cells if study.results[cell.name]], 2)
    return any(_comparable(first, second) and first.budget != second.budget for first, second in pairs)


def _measures(example: Result) -> dict[str, Callable[[Result], float]]:
    """What runs like this one are compared on. Higher is better in each."""
    if example.nmse:
        return {"last NMSE": lambda run: -float(list(run.nmse.values())[-1])}
    if example.mean_return is not None:
        return {"return": lambda run: run.mean_return or 0, "evaluations": lambda run: -_evaluations(run)}
    return {"success": lambda run: run.success or 0, "evaluations": lambda run: -_evaluations(run)}


def _comparisons(cells: list[tuple[Cell, list[Result]]]) -> list[list[str]]:
    from scipy.stats import mannwhitneyu

    rows, p_values = [], []
    for (first, first_runs), (second, second_runs) in combinations(cells, 2):
        if not _comparable(first, second):
            continue
        title = first.title if first.title == second.title else f"{first.title} against {second.title}"
        budgets = "equal" if first.budget == second.budget else f"{first.budget} against {second.budget}"
        for name, measure in _measures(first_runs[0]).items():
            x, y = [measure(run) for run in first_runs], [measure(run) for run in second_runs]
            all_alike = len({*x, *y}) == 1
            if not all_alike:
                test = mannwhitneyu(x, y)
                a12 = test.statistic / len(x) / len(y)
                rows.append([title, first.learner, second.learner, budgets, name, f"{a12:.2f}"])
                p_values.append(float(test.pvalue))
    return [[*row, f"{p:.2g}", _conclusion(float(row[-1]), p)] for row, p in zip(rows, holm(p_values), strict=True)]


def _conclusion(a12: float, p: float) -> str:
    if p >= _SIGNIFICANT:
        return "no clear difference"
    return "the first is better" if a12 > 0.5 else "the second is better"
