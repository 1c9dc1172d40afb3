"""A study's report: Markdown with figures, and each table as CSV and LaTeX."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from memgp.champions.exchange.traces import to_csv
from memgp.champions.training import why_unsolvable
from memgp.engine import Settings
from memgp.engine.formulas.latex import escape
from memgp.tasks.files import write_bytes, write_text
from memgp.tasks.registry import task_from_data

from .folder import Study
from .plan import Cell
from .tables import Table, mean_curve, tables


def remarks(study: Study) -> list[str]:
    """Why some cells cannot be solved."""
    doomed = [cell for cell in study.cells if cell.settings.get("ops") == "mul" and study.results[cell.name]]
    reasons = [why_unsolvable(task_from_data(cell.task), Settings.from_data(cell.settings)) for cell in doomed]
    return [reason for reason in dict.fromkeys(reasons) if reason]


def write_report(study: Study) -> list[Table]:
    found = tables(study)
    study.write_curves()
    parts = [f"# Study {_plain(study.name)}", *remarks(study)]
    for table in found:
        write_text(study.folder / "tables" / f"{table.name}.csv", to_csv([table.header, *table.rows]))
        write_text(study.folder / "tables" / f"{table.name}.tex", _latex(table))
        parts += [f"## {table.name.capitalize()}", table.caption, markdown(table.header, table.rows)]
    parts += [
        "## Curves",
        "The champion's success on fresh episodes, mean ± SD. A run that has stopped keeps its last value.",
        *_write_figures(study),
    ]
    write_text(study.folder / "report.md", "\n\n".join(parts) + "\n")
    return found


def _write_figures(study: Study) -> list[str]:
    """Draw one figure for each task, and give the Markdown that shows each."""
    by_task: dict[str, list[Cell]] = defaultdict(list)
    for cell in study.cells:
        if study.results[cell.name]:
            by_task[cell.title].append(cell)
    links = []
    for title, cells in by_task.items():
        learner_in_name = "-" + cells[0].learner.replace(" ", "-")
        path = f"figures/{cells[0].name.replace(learner_in_name, '')}.png"
        write_bytes(study.folder / path, _figure(study, title, cells))
        links.append(f"![{_plain(title)}]({path})")
    return links


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|])", r"\\\1", " ".join(text.split()))


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(map(_plain, row))} |" for row in [header, ["---"] * len(header), *rows])


def _latex(table: Table) -> str:
    header, *rows = [
        " & ".join(escape(cell).replace("±", r"$\pm$") for cell in row) + r" \\" for row in [table.header, *table.rows]
    ]
    lines = [
        rf"\begin{{tabular}}{{{'l' * len(table.header)}}}",
        r"\hline",
        header,
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join([f"% {table.caption}", *lines, ""])


def _figure(study: Study, title: str, cells: list[Cell]) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    length = max(2, *(len(run.curve.success) for cell in cells for run in study.runs_of(cell)))
    generations = np.arange(1, length + 1)
    for index, cell in enumerate(cells):
        middle, deviation = mean_curve(study.runs_of(cell), length)
        (line,) = axes.plot(generations, middle, ("-", "--", ":")[index % 3], label=cell.learner)
        axes.fill_between(
            generations, middle - deviation, middle + deviation, color=line.get_color(), alpha=0.15, linewidth=0
        )
    axes.set(xlabel="generation", ylabel="success (%)", ylim=(-2, 102), xlim=(1, length))
    axes.set_title(title, parse_math=False)
    figure.legend(loc="outside right upper", fontsize="small")
    picture = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # a title in a script that the font lacks
        figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()
