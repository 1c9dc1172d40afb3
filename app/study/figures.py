"""A study's figures, each as PNG for the report and as PDF for a paper."""

import io
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from memgp.tasks.episode import Floats
from memgp.tasks.files import write_bytes

from .folder import Study
from .plan import Cell
from .result import Result
from .tables import mean_curve
from .tidy import spent_by_generation

_LINE_STYLES = ("-", "--", ":", "-.")
_POINTS = 200

Group = list[tuple[Cell, list[Result]]]


class _Line(NamedTuple):
    label: str
    x: Floats
    middle: Floats
    margin: Floats


class Chart(NamedTuple):
    """`lines` gives a line for each cell of a task that has the data."""

    heading: str
    caption: str
    suffix: str
    x_label: str
    x_scale: str
    lines: Callable[[Group], Iterator[_Line]]


def _by_generation(group: Group) -> Iterator[_Line]:
    length = max(2, *(len(run.curve.success) for _, runs in group for run in runs))
    for cell, runs in group:
        yield _Line(cell.learner, np.arange(1.0, length + 1), *mean_curve(runs, length))


def _by_evaluations(group: Group) -> Iterator[_Line]:
    spent = [[spent_by_generation(cell, run) for run in runs] for cell, runs in group]
    most = max((counts[-1] for of_cell in spent for counts in of_cell if counts), default=0)
    for (cell, runs), of_cell in zip(group, spent, strict=True):
        if all(of_cell):
            first = max(counts[0] for counts in of_cell)
            x = np.geomspace(first, max(most, 2 * first), _POINTS)
            success = [_success_after(x, counts, run) for counts, run in zip(of_cell, runs, strict=True)]
            yield _Line(cell.learner, x, *mean_with_interval(np.array(success)))


def _success_after(evaluations: Floats, spent: list[int], run: Result) -> Floats:
    """That of the last generation that was over by then."""
    generations = np.maximum(np.searchsorted(spent, evaluations, side="right") - 1, 0)
    return np.array(run.curve.success)[generations]


def _by_length(group: Group) -> Iterator[_Line]:
    for cell, runs in group:
        if all(run.tests for run in runs):
            sizes = sorted(cell.test_at)
            success = np.array([[run.tests.get(str(size), np.nan) for size in sizes] for run in runs])
            yield _Line(cell.learner, np.array(sizes, float), *mean_with_interval(success))


def mean_with_interval(runs: Floats) -> tuple[Floats, Floats]:
    """The mean of each column, and half the width of its 95% interval by Student's t. One run has no interval."""
    from scipy.stats import t

    count = len(runs)
    if count < 2:
        return runs[0], np.zeros(runs.shape[1])
    return runs.mean(axis=0), t.ppf(0.975, count - 1) * runs.std(axis=0, ddof=1) / np.sqrt(count)


_ON_FRESH = "The champion's success on fresh episodes like those of its training"
CHARTS = (
    Chart(
        "Success against evaluations",
        f"{_ON_FRESH}: the mean, with its 95% interval by Student's t. A run that has stopped keeps its last value.",
        "-evaluations",
        "evaluations",
        "log",
        _by_evaluations,
    ),
    Chart(
        "Success against length",
        "The final champions at the sizes of test_at: the mean, with its 95% interval by Student's t.",
        "-length",
        "depth or length",
        "log",
        _by_length,
    ),
    Chart("Curves", f"{_ON_FRESH}, by generation: mean ± SD.", "", "generation", "linear", _by_generation),
)


def write_figures(study: Study, chart: Chart) -> Iterator[tuple[str, str]]:
    """Draw the chart for each task that has the data, and give its title and the path of its PNG."""
    groups: dict[str, Group] = defaultdict(list)
    for cell in study.cells:
        runs = study.runs_of(cell)
        if runs and runs[0].success is not None:
            groups[cell.title].append((cell, runs))
    for title, group in groups.items():
        if lines := list(chart.lines(group)):
            stem = f"figures/{group[0][0].name_without_learner}{chart.suffix}"
            figure = _drawn(chart, title, lines)
            for kind in ("png", "pdf"):
                write_bytes(study.folder / f"{stem}.{kind}", _saved(figure, kind))
            yield title, f"{stem}.png"


def _drawn(chart: Chart, title: str, lines: list[_Line]) -> Any:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for index, (label, x, middle, margin) in enumerate(lines):
        marker = "o" if len(x) < 20 else ""
        (line,) = axes.plot(x, middle, linestyle=_LINE_STYLES[index % len(_LINE_STYLES)], marker=marker, label=label)
        axes.fill_between(x, middle - margin, middle + margin, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.set(xlabel=chart.x_label, xscale=chart.x_scale, ylabel="success (%)", ylim=(-2, 102))
    axes.set_title(title, parse_math=False)
    figure.legend(loc="outside right upper", fontsize="small")
    return figure


def _saved(figure: Any, kind: str) -> bytes:
    from matplotlib import rc_context

    picture = io.BytesIO()
    # Publishers refuse Type 3 fonts. The warnings are of a title in a script that the font lacks.
    with rc_context({"pdf.fonttype": 42}), warnings.catch_warnings(action="ignore"):
        figure.savefig(picture, format=kind, dpi=110)
    return picture.getvalue()
