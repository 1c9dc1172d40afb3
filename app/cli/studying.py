"""`study`."""

from typing import TYPE_CHECKING, Annotated

from ..words import columns, plural
from .flags import Json, TaskFiles, flag, load_task_files, switch
from .output import answer, notice, progress_bar, warn_if_compiling

if TYPE_CHECKING:
    from ..study.folder import Study
    from ..study.runner import Runner
    from ..study.tables import Table

RUNS_CRASHED, INTERRUPTED = 1, 130
_MOST_COMPARISONS = 12


def study(
    plan: Annotated[
        str, flag("A TOML file, or a built-in plan: quick, thesis, linear-gp, chomsky, memories or popgym.")
    ],
    /,
    *,
    out: Annotated[str, flag("The study's folder. Give it again to do only what is missing.", metavar="DIR")],
    runs: Annotated[int | None, flag("Runs in each cell. Default: the plan's.")] = None,
    jobs: Annotated[int | None, flag("Local runs at a time. Default: all cores.")] = None,
    scheduler: Annotated[str | None, flag("Run on the Dask cluster at this address.", metavar="ADDRESS")] = None,
    only: Annotated[
        list[str] | None, switch("Run only the cells whose names have this word, such as tuned.", metavar="WORD")
    ] = None,
    json: Json = False,
    task_file: TaskFiles = None,
) -> int:
    from memgp.engine import Settings

    from ..study.cluster import ClusterError
    from ..study.folder import Study
    from ..study.plan import RUNS, read_plan
    from ..study.runner import JOBS, Runner

    load_task_files(task_file)
    if runs is not None:
        runs = RUNS.read("runs", runs)
    if jobs is not None:
        jobs = JOBS.read("jobs", jobs)
    chosen = read_plan(plan)
    if chosen.warning:
        notice(chosen.warning)
    opened = Study.start(chosen, out)
    missing = opened.missing(runs, only)
    if missing and not scheduler:
        first_cell, _ = missing[0]
        warn_if_compiling(Settings.from_stored(first_cell.settings).method_record)
    how_to_go_on = f"Any finished runs are in {out}, and the same command does the rest."
    try:
        _do_runs(Runner(opened, missing, jobs, scheduler, notice), len(missing))
    except KeyboardInterrupt:
        notice(f"Stopped. {how_to_go_on}")
        return INTERRUPTED
    except ClusterError as error:
        raise ClusterError(f"{error} {how_to_go_on}") from None
    _report(opened, len(missing) - len(opened.errors), json)
    return RUNS_CRASHED if opened.errors else 0


def _do_runs(runner: "Runner", count: int) -> None:
    with progress_bar("runs", count) as show:
        for done, (cell, seed, error) in enumerate(runner, 1):
            show(done, cell.name)
            if error:
                notice(f"{cell.name}, seed {seed}: {error}")


def _report(study: "Study", new_runs: int, json: bool) -> None:
    from ..study.report import remarks, write_report

    tables = write_report(study)
    total, report = sum(map(len, study.results.values())), study.folder / "report.md"
    data = {
        "path": str(study.folder),
        "report": str(report),
        "runs": total,
        "new_runs": new_runs,
        "errors": len(study.errors),
        "tables": {table.name: [dict(zip(table.header, row, strict=True)) for row in table.rows] for table in tables},
    }
    lines = [line for table in tables for line in _table_lines(table)]
    summary = f"{plural(total, 'run')}, {new_runs} of them new. The report, with curves, is {report}."
    answer(json, data, *lines, *remarks(study), summary)


def _table_lines(table: "Table") -> list[str]:
    """Of many comparisons, only those with the least p."""
    rows, more = table.rows, []
    if table.name == "comparisons" and len(rows) > _MOST_COMPARISONS:
        p_column = table.header.index("p")
        rows = sorted(rows, key=lambda row: float(row[p_column]))[:_MOST_COMPARISONS]
        more = [f"... and {len(table.rows) - len(rows)} more in the report."]
    return [table.caption, *columns([table.header, *rows], "  "), *more, ""]
