"""A study's report: Markdown with figures, and each table as CSV and LaTeX."""

import re
from collections.abc import Sequence

from memgp.champions.exchange.traces import to_csv
from memgp.champions.training import why_unsolvable
from memgp.engine import Settings
from memgp.engine.formulas.latex import escape
from memgp.tasks.files import write_text
from memgp.tasks.registry import task_from_data

from .figures import CHARTS, write_figures
from .folder import Study
from .tables import Table, compares_unequal_budgets, tables, unsolved_at_full_success


def remarks(study: Study) -> list[str]:
    """Why some cells cannot be solved, and whether the comparisons are fair."""
    doomed = [cell for cell in study.cells if cell.settings.get("ops") == "mul" and study.results[cell.name]]
    reasons = [why_unsolvable(task_from_data(cell.task), Settings.from_stored(cell.settings)) for cell in doomed]
    for cell in study.cells:
        if remark := unsolved_at_full_success(study.runs_of(cell)):
            reasons.append(f"{cell.title}, {cell.learner}. {remark}")
    if compares_unequal_budgets(study):
        reasons.append("Some compared cells had different budgets. To make them equal, give the plan `evaluations`.")
    return [reason for reason in dict.fromkeys(reasons) if reason]


def write_report(study: Study) -> list[Table]:
    found = tables(study)
    study.write_curves()
    parts = [f"# Study {_plain(study.name)}", *remarks(study)]
    for table in found:
        write_text(study.folder / "tables" / f"{table.name}.csv", to_csv([table.header, *table.rows]))
        write_text(study.folder / "tables" / f"{table.name}.tex", _latex(table))
        parts += [f"## {table.name.capitalize()}", table.caption, markdown(table.header, table.rows)]
    for chart in CHARTS:
        if links := [f"![{_plain(title)}]({path})" for title, path in write_figures(study, chart)]:
            parts += [f"## {chart.heading}", chart.caption, *links]
    write_text(study.folder / "report.md", "\n\n".join(parts) + "\n")
    return found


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
