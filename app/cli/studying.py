"""`study`."""

from typing import Annotated

from ..words import columns, plural
from .flags import Json, TaskFiles, flag, load_task_files, switch
from .output import answer, notice, progress_bar, warn_if_compiling

RUNS_CRASHED, INTERRUPTED = 1, 130
_MOST_COMPARISONS = 12


def study(
    plan: Annotated[str, flag("A TOML file, or a built-in plan: quick, thesis or linear-gp.")],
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
    """Run a grid of tasks, methods and seeds, and write a report."""
    from ..study.cluster import ClusterError
    from ..study.folder import Study
    from ..study.plan import RUNS, read_plan
    from ..study.report import remarks, write_report
    from ..study.runner import JOBS, Runner

    load_task_files(task_file)
    runs, jobs = runs if runs is None else RUNS.read("runs", runs), jobs if jobs is None else JOBS.read("jobs", jobs)
    opened = Study.start(read_plan(plan), out)
    missing = opened.missing(runs, only)
    if missing and not scheduler:
        warn_if_compiling("trees")
    how_to_go_on = f"Any finished runs are in {out}, and the same command does the rest."
    try:
        with progress_bar("runs", len(missing)) as show:
            for done, (cell, seed, error) in enumerate(Runner(opened, missing, jobs, scheduler, notice), 1):
                show(done, cell.name)
                if error:
                    notice(f"{cell.name}, seed {seed}: {error}")
    except KeyboardInterrupt:
        notice(f"Stopped. {how_to_go_on}")
        return INTERRUPTED
    except ClusterError as error:
        raise ClusterError(f"{error} {how_to_go_on}") from None

    found, lines = write_report(opened), []
    for table in found:
        rows, more = table.rows, []
        if table.name == "comparisons" and len(rows) > _MOST_COMPARISONS:
            rows = sorted(rows, key=lambda row: float(row[-1]))[:_MOST_COMPARISONS]
            more = [f"... and {len(table.rows) - len(rows)} more in the report."]
        lines += [table.caption, *columns([table.header, *rows], "  "), *more, ""]
    total, report = sum(map(len, opened.results.values())), opened.folder / "report.md"
    data = {
        "path": str(opened.folder),
        "report": str(report),
        "runs": total,
        "new_runs": len(missing) - len(opened.errors),
    }
    tables = {table.name: [dict(zip(table.header, row, strict=True)) for row in table.rows] for table in found}
    summary = f"{plural(total, 'run')}, {data['new_runs']} of them new. The report, with curves, is {report}."
    answer(json, data | {"errors": len(opened.errors), "tables": tables}, *lines, *remarks(opened), summary)
    return RUNS_CRASHED if opened.errors else 0
