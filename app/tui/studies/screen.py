"""The Studies screen."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from string import ascii_uppercase
from textwrap import wrap
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.events import Key
from textual.widgets import DataTable, Static

from memgp.champions import Champion, load
from memgp.engine import Score
from memgp.tasks.options import Option

from ...study.folder import Study
from ...study.plan import BUILT_IN, RUNS, Cell, read_plan
from ...study.report import remarks, write_report
from ...study.result import Result
from ...study.runner import Runner
from ...study.tables import Table, mean_curve, score_text, tables, unsolved_at_full_success, verdict_counts
from ...success_words import success_text
from ...words import VERDICT_SIGNS, columns, plural
from ..background import awaited_job, in_thread, job
from ..page import Page, key
from ..widgets.chart import Chart, Series
from ..widgets.dialogs import Ask, Choose, Reader, text_width
from ..widgets.fields import path_option
from ..widgets.wide_table import fitted, needs_of

_NO_STUDY = (
    "A study runs a grid of tasks, methods and seeds.\n\nPress n to start one (the plan `quick` takes "
    "seconds), or o to reopen one."
)
_REDRAW_SECONDS = 0.5
# No line breaks at it.
_KEPT_SPACE = "\N{NO-BREAK SPACE}"
_COLUMNS = {"runs": 7, "solved": 6, "success": 12, "✓/?/✗": 8}
_MOST_CURVES, _NARROW_LEARNER = 8, 12


def _column_widths(cells: Sequence[Cell], screen_width: int) -> dict[str, int]:
    """Where there is too little room, the learner wraps first, and then the task."""
    needs = [*needs_of([("task", "learner"), *((cell.title, cell.learner) for cell in cells)]), *_COLUMNS.values()]
    if (lacking := sum(needs) - sum(fitted(needs, screen_width))) > 0:
        needs[1] = max(needs[1] - lacking, min(needs[1], _NARROW_LEARNER))
    return dict(zip(("task", "learner", *_COLUMNS), fitted(needs, screen_width), strict=True))


def _champion_row(run: Result, champion: Champion, score: Score) -> list[str]:
    chosen = champion.agent.compile(champion.task).layout.chosen
    return [
        f"seed {run.seed}",
        success_text(champion, score),
        f"{VERDICT_SIGNS.get(run.verdict, '')} {run.verdict}",
        f"size {run.nodes}",
        ", ".join(champion.agent.memory_notes(champion.task)) if chosen else plural(run.generations, "generation"),
    ]


def _captioned(table: Table, width: int) -> str:
    caption = wrap(f"{table.name.capitalize()}. {table.caption}", width)
    return "\n".join([*caption, "", *_table_lines(table, width)])


def _table_lines(table: Table, width: int) -> list[str]:
    """A table that is too wide has a paragraph for each row."""
    lines = columns([table.header, *table.rows])
    if max(map(len, lines)) <= width:
        return lines
    lines = []
    for title, learner, *cells in table.rows:
        facts = [
            f"{name} {cell}".replace(" ", _KEPT_SPACE)
            for name, cell in zip(table.header[2:], cells, strict=True)
            if cell
        ]
        wrapped = wrap("; ".join(facts), width, initial_indent="  ", subsequent_indent="  ")
        lines += [f"{title} · {learner}", *(line.replace(_KEPT_SPACE, " ") for line in wrapped)]
    return lines


class StudiesPage(Page):
    PAGE = "studies"
    HELP = (
        "Each row is a cell of the grid. ✓/?/✗ counts its champions that are proven, unknown and failing. "
        "The curves are the mean success of the cells that share its task, with "
        "dots for the SD of the chosen one. A finished run is on disk at once, so a study can be stopped at any time."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "Start a study from a plan", "new"),
        key("o", "reopen", "Reopen a study's folder", "open"),
        key("enter", "champions", "List the cell's champions, the failed ones first"),
        key("r", "go_on", "Do the runs that are missing", "run"),
        key("x", "stop", "Stop; the finished runs are kept", "stop"),
        key("t", "report", "Show the report's tables", "tables"),
    ]
    DEFAULT_CSS = """
    StudiesPage DataTable { height: auto; max-height: 45%; overflow-x: hidden; }
    StudiesPage #remark { padding: 0 1; color: $text-muted; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.study: Study | None = None
        self.runner: Runner | None = None
        self._runs: int | None = None
        self._only: list[str] = []
        self._drawn: dict[str, object] = {}
        self._table: DataTable[Text] = DataTable(cursor_type="row", zebra_stripes=True)

    def body(self) -> ComposeResult:
        yield Static(_NO_STUDY, id="nothing", classes="empty", markup=False)
        with Vertical(id="something") as something:
            something.display = False
            yield Static(id="headline", classes="headline")
            yield self._table
            yield Static(id="remark", markup=False)
            yield Chart(classes="panel")

    def on_mount(self) -> None:
        self.set_interval(_REDRAW_SECONDS, self._catch_up)

    def on_unmount(self) -> None:
        self.action_stop()

    def on_resize(self) -> None:
        if self.study:
            self._present(self.study)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._obstacle(action)

    def on_key(self, event: Key) -> None:
        for binding in self.key_bindings():
            if binding.key == event.key and (obstacle := self._obstacle(binding.action)):
                self.tell(obstacle)

    def _obstacle(self, action: str) -> str:
        """Why that action has nothing to do now, if it has not."""
        if self.runner and action in ("new", "reopen", "go_on"):
            return "A study is running. Press x to stop it."
        if not self.study and action in ("go_on", "stop", "report", "champions"):
            return "No study is open. Press n to start one, or o to reopen one."
        if not self.runner and action == "stop":
            return "The study is not running."
        return ""

    @property
    def _home(self) -> Path:
        return self.memgp.library.folder / "studies"

    @job
    async def action_new(self) -> None:
        def start(plan: str, folder: str, runs: int | None, only: str) -> Study:
            chosen = read_plan(plan.strip())
            study = Study.start(chosen, folder.strip() or self._home / chosen.name)
            self._runs, self._only = runs, only.split()
            study.missing(runs, self._only)
            if chosen.warning:
                self.notify(chosen.warning, severity="warning", markup=False)
            return study

        fields: dict[str, Option | str] = {
            "plan": path_option("quick"),
            "folder": path_option(),
            "runs": Option(None, RUNS.help, RUNS.low, RUNS.high),
            "only": "",
        }
        prose = (
            f"The plan is a TOML file, or one of: {', '.join(BUILT_IN)}. With no folder, the study goes in "
            "your library. "
            "`only` keeps the cells whose names have a word, such as tuned."
        )
        if study := await self.app.push_screen_wait(Ask("New study", prose, fields, start)):
            self._present(study)
            self.action_go_on()

    @awaited_job
    async def action_reopen(self) -> None:
        folders = sorted(path.parent for path in self._home.glob("*/study.json"))
        choices = [*(folder.name for folder in folders), "Another folder ..."]
        index = await self.app.push_screen_wait(Choose("Reopen a study", "", choices)) if folders else 0
        if index is None:
            return
        ask = Ask(
            "Reopen a study",
            "The study's folder.",
            {"folder": path_option()},
            lambda folder: Study.open(folder.strip()),
        )
        if study := await (
            in_thread(Study.open, folders[index]) if index < len(folders) else self.app.push_screen_wait(ask)
        ):
            self._runs, self._only = None, []
            self._present(study)

    def _present(self, study: Study) -> None:
        table, row = self._table, self._table.cursor_row if study is self.study else 0
        self.study, self._drawn = study, {}
        self.query_one("#nothing").display, self.query_one("#something").display = False, True
        table.clear(columns=True)
        for label, width in _column_widths(study.cells, self.size.width).items():
            table.add_column(label, width=width, key=label)
        for cell in study.cells:
            table.add_row(Text(cell.title), Text(cell.learner), key=cell.name, height=None)
        table.move_cursor(row=row)
        table.focus()
        self.refresh_bindings()
        self._catch_up()

    def _catch_up(self) -> None:
        """Redraw only the cells that have new results."""
        if not (study := self.study) or not self.is_current:
            return
        changed = [cell for cell in study.cells if self._drawn.get(cell.name) is not study.results[cell.name]]
        for cell in changed:
            self._drawn[cell.name], runs = study.results[cell.name], study.runs_of(cell)
            texts = [f"{len(runs)}/{len(cell.seeds_for(self._runs))}", "", "", ""]
            if runs:
                texts[1:] = (
                    str(sum(run.solved for run in runs)),
                    score_text(runs),
                    verdict_counts(runs),
                )
            for label, text in zip(_COLUMNS, texts, strict=True):
                self._table.update_cell(cell.name, label, Text(text))
        done, wanted = (
            sum(map(len, study.results.values())),
            sum(len(cell.seeds_for(self._runs)) for cell in study.cells),
        )
        state = "running" if self.runner else "done" if done >= wanted else "stopped: r goes on"
        crashed = (f" · ✗ {len(study.errors)} crashed (t)" * bool(study.errors), "$text-error")
        self.query_one("#headline", Static).update(
            Content.assemble(
                (study.name, "bold"),
                f" · {done:,}/{plural(wanted, 'run')} · {state}",
                crashed,
                (f" · {study.folder}", "$foreground-muted"),
            )
        )
        if any(cell.title == self._cell(study).title for cell in changed):
            self._plot()

    def _cell(self, study: Study) -> Cell:
        return study.cells[min(self._table.cursor_row, len(study.cells) - 1)]

    @on(DataTable.RowHighlighted)
    def _plot(self) -> None:
        if not (study := self.study):
            return
        chosen, chart, series = self._cell(study), self.query_one(Chart), []
        alike = [(cell, runs) for cell in study.cells if cell.title == chosen.title and (runs := study.runs_of(cell))][
            :_MOST_CURVES
        ]
        remark = unsolved_at_full_success(study.runs_of(chosen))
        self.query_one("#remark", Static).update(remark)
        self.query_one("#remark").display = bool(remark)
        length = max([2, *(len(run.curve.success) for _, runs in alike for run in runs)])
        for letter, (cell, runs) in zip(ascii_uppercase, alike, strict=False):
            middle, deviation = mean_curve(runs, length)
            series.append(
                Series(letter, cell.learner, range(1, length + 1), middle, deviation if cell is chosen else None)
            )
        chart.border_title = Content(f"{chosen.title} · enter lists its champions")
        dotted = "".join(f" · dots: {curve.letter} ± 1 SD" for curve in series if curve.spread is not None)
        chart.draw(series, f"mean success by generation{dotted}")

    @job
    async def action_go_on(self) -> None:
        if (study := self.study) and not self.runner:
            if not (missing := study.missing(self._runs, self._only)):
                self.tell("No run is missing.")
                return
            self.runner = runner = Runner(study, missing)
            self.refresh_bindings()
            try:
                await in_thread(list, runner)
                await in_thread(write_report, study)
                self.tell(f"The report is {study.folder / 'report.md'}.")
            finally:
                runner.stop()
                self.runner = None
            self.refresh_bindings()
            self._catch_up()

    def action_stop(self) -> None:
        if self.runner:
            self.runner.stop()

    def on_data_table_row_selected(self) -> None:
        self.action_champions()

    @job
    async def action_champions(self) -> None:
        if not (study := self.study):
            return
        cell = self._cell(study)
        if not (runs := study.runs_of(cell)):
            self.tell("This cell has no finished run yet.")
            return
        self.tell(f"Testing {plural(len(runs), 'champion')} ...")
        champions = await in_thread(lambda: [load(study.champion_path(cell.name, run.seed)) for run in runs])
        scores = [await self.memgp.success(champion) for champion in champions]
        listed = sorted(
            zip(runs, champions, scores, strict=True),
            key=lambda row: (row[2].success, row[0].verdict != "fails", row[0].verdict != "unknown"),
        )
        if not self.is_active:
            return
        self.app.clear_notifications()
        rows = columns([_champion_row(*row) for row in listed])
        index = await self.app.push_screen_wait(
            Choose(f"{cell.title}, {cell.learner}", "The failed ones are first.", rows)
        )
        if index is not None:
            await self.memgp.open(listed[index][1])

    @job
    async def action_report(self) -> None:
        if study := self.study:
            found = await in_thread(partial(tables, study))
            parts = [_captioned(table, text_width(self.app)) for table in found]
            await self.app.push_screen_wait(
                Reader(study.name, "\n\n".join([*parts, *remarks(study)]) or "No run has ended yet.")
            )
