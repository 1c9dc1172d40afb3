"""What each choice of the search is worth: its cells beside those with the default choices."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import geometric_mean, median

from .plan import Cell
from .result import Result

CAPTION = (
    "Runs solved with each choice of the search. Effort is the geometric mean of the runs' evaluations until solved, "
    "with an unsolved run at its budget. Size is the median of each task's solved nodes, averaged likewise. "
    "Both are multiples of the figure with the defaults, on the tasks that have both."
)


def choices_table(cells: Sequence[tuple[Cell, list[Result]]]) -> tuple[list[str], list[list[str]]]:
    """The header, and a row for each `set` of the plan, if it has several."""
    by_choice: dict[str, dict[str, list[Result]]] = defaultdict(dict)
    for cell, runs in cells:
        if runs and "tuning" in cell.settings:
            by_choice[cell.tuned][cell.title.replace(f", set {cell.tuned}", "")] = runs
    if len(by_choice) < 2:
        return [], []
    tasks = list(dict.fromkeys(task for by_task in by_choice.values() for task in by_task))
    usual = by_choice.get("", {})
    rows = []
    for choice, by_task in by_choice.items():
        efforts = [_effort(runs) / _effort(usual[task]) for task, runs in by_task.items() if task in usual]
        pairs = [(_size(runs), _size(usual.get(task, []))) for task, runs in by_task.items()]
        sizes = [size / usual_size for size, usual_size in pairs if size and usual_size]
        every = [run for runs in by_task.values() for run in runs]
        each = [_solved(by_task.get(task, [])) for task in tasks]
        rows.append([choice or "the defaults", _solved(every), _multiple(efforts), _multiple(sizes), *each])
    return ["set", "solved", "effort", "size", *tasks], rows


def _effort(runs: list[Result]) -> float:
    return geometric_mean(run.solved_after or run.evaluations for run in runs)


def _size(runs: list[Result]) -> float:
    return median([run.nodes for run in runs if run.solved] or [0])


def _multiple(ratios: list[float]) -> str:
    return f"{geometric_mean(ratios):.2f}" if ratios else ""


def _solved(runs: list[Result]) -> str:
    return f"{sum(run.solved for run in runs)}/{len(runs)}" if runs else ""
