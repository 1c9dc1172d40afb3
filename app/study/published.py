"""The papers' own figures, to set beside ours: mean ± SD over 20 runs in the thesis."""

from memgp.engine import Settings
from memgp.tasks import Classification, Copy, Parity, Recall, Sunspots, Task
from memgp.tasks.registry import task_to_data

from .plan import Cell

_DEPTHS = (4, 5, 6, 15, 21)
_BY_DEPTH: list[tuple[Task, str, str]] = [
    (Recall(), "div", "100 0, 95.1 21.35, 100 0, 95.0 21.79, 100 0"),
    (Recall(), "neat", "96.42 15.59, 96.21 16.5, 96.04 17.25, 95.59 19.20, 91.0 26.97"),
    (Recall(), "mul", "0 0, 0 0"),
    (Recall(), "full", "100 0, 100 0, 100 0, 100 0, 100 0"),
    (Recall(modified=True), "div", "95.0 21.79, 100 0, 90.0 30.0, 100 0, 100 0"),
    (Classification(), "div", "100 0, 96.3 16.12, 96.0 17.43, 96.6 14.82, 95.5 19.61"),
    (Classification(), "neat", "59.33 7.88, 60.44 9.87, 55.60 7.52, 39.44 3.64, 37.14 3.96"),
    (Classification(), "mul", "48.3 6.07, 34.9 12.0"),
    (Classification(), "full", "100 0, 95.4 20.05, 96.8 13.94, 95.9 17.87, 100 0"),
    (Classification(noise=0.5), "div", "68.7 30.66, 70.8 33.07, 69.9 34.0, 47.6 38.88, 36.3 37.46"),
    (Classification(noise=0.25), "div", "88.6 23.02, 90.9 21.68, 72.7 34.67, 60.5 39.68, 37.5 36.56"),
    (Classification(noise=0.125), "div", "80.7 27.62, 77.1 31.94, 77.0 31.45, 63.9 40.08, 70.6 40.22"),
]
_THESIS: list[tuple[Task, str, str]] = [
    *(
        (task.sized(depth), learner, figure)
        for task, learner, figures in _BY_DEPTH
        for depth, figure in zip(_DEPTHS, figures.split(", "), strict=False)
    ),
    (Copy(), "div", "95.0 21.79"),
    (Copy(), "neat", "53.40 0.65"),
    (Copy(), "mul", "100 0"),
    (Copy(), "full", "80.0 40.0"),
    (Copy(modified=True), "div", "100 0"),
    (Copy(full_vector=True), "div", "90.13 15.99"),
]
# The learners for which the thesis reports fitness, and not success.
_IN_FITNESS = {"neat": " (fitness)"}
_LONGER: list[tuple[Task, str, str]] = [
    (Recall(depth=21), "div", "97.7, 97.7"),
    (Classification(depth=21), "div", "95.1, 93.7"),
    (Copy(), "div", "100, 100"),
    (Copy(full_vector=True), "div", "90.13, 90.05"),
]
_LINEAR: list[tuple[Task, str, str]] = [
    (Parity(), "linear", "24/50 solved"),
    (Sunspots(), "linear", ".108, .166, .171"),
]


def _look_up(cell: Cell, table: list[tuple[Task, str, str]]) -> str:
    learner = cell.settings.get("ops", cell.settings["method"])
    # The thesis's text and its scripts differ in the value of a left turn, so either counts.
    task = cell.task | {"left": 0} if "left" in cell.task else cell.task
    if cell.settings.get("passes", Settings.passes) != Settings.passes:
        return ""
    return next((figure for known, kind, figure in table if kind == learner and task_to_data(known) == task), "")


def published(cell: Cell) -> str:
    if figure := _look_up(cell, _THESIS):
        return figure.replace(" ", " ± ") + _IN_FITNESS.get(cell.settings["method"], "")
    return _look_up(cell, _LINEAR)


def published_longer(cell: Cell) -> str:
    """Success at sizes 50 and 100."""
    return _look_up(cell, _LONGER) if cell.test_at == [50, 100] else ""
