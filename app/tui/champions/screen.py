"""The Champions screen."""

from pathlib import Path
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import DataTable, Input, Static

from memgp.champions import verify
from memgp.champions.champion import read_champion, stored_verdict
from memgp.champions.exchange.choosing import choose
from memgp.champions.exchange.importing import add_to_library, champions_of
from memgp.champions.library import Entry
from memgp.tasks import InputError

from ...words import VERDICT_SIGNS, percent, plural, trained_success
from ..background import in_thread, job
from ..page import Page, key
from ..widgets.dialogs import Ask, Confirm
from .importing import Proposal, ask_what_to_import

_COLUMNS = ("name", "task", "method", "size", "success", "verdict")
_FIXED_WIDTHS = (7, 5, 8, 9)


class ChampionsPage(Page):
    PAGE = "champions"
    HELP = (
        "Your champions, then the bundled ones. A verdict is ✓ proven at every depth or length, ✗ fails, or ? unknown. "
        "Click a column's heading to sort by it."
    )
    AUTO_FOCUS = "DataTable"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "open('inspect')", "Inspect the champion"),
        key("s", "open('step')", "Step through it", "step"),
        key("slash", "focus_filter", "Filter by words", "filter"),
        key("escape", "clear_filter", "Clear the filter"),
        key("t", "sort_next", "Sort by the next column", "sort"),
        key("T", "sort_reverse", "Reverse the order"),
        key("o", "open_path", "Open a champion file by its path", "open file"),
        key("i", "import", "Import from DEAP or neat-python", "import"),
        key("r", "rename", "Rename it", "rename"),
        key("d,delete", "delete", "Delete it, after asking", "delete"),
    ]
    DEFAULT_CSS = """
    ChampionsPage Input { padding: 0 1; }
    ChampionsPage DataTable { height: 1fr; overflow-x: hidden; }
    ChampionsPage #about { height: 4; }
    ChampionsPage.-tall #about { height: 6; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.shown: list[Entry] = []
        self._verdicts: dict[Path, str | None] = {}
        self._sort: tuple[int, bool] | None = None
        self._table: DataTable[Text] = DataTable(cursor_type="row", zebra_stripes=True)

    def body(self) -> ComposeResult:
        yield Input(placeholder="Press / to filter by name, task, method or verdict", compact=True)
        yield self._table
        yield Static("Reading the library ...", id="about", classes="panel", markup=False)

    def on_screen_resume(self) -> None:
        self.reload()

    def on_resize(self) -> None:
        if self.entries:
            self._fill()

    @job
    async def reload(self) -> None:
        entries = await in_thread(self.memgp.library.entries)
        if entries != self.entries:
            self.entries = entries
            self._verdicts = {entry.path: stored_verdict(entry.champion) for entry in entries if entry.champion}
            self._fill()
        self.call_after_refresh(self._verify_the_rest)

    @job
    async def _verify_the_rest(self) -> None:
        await self.memgp.executor()
        for entry in self.entries:
            if entry.champion and self.is_current and not self._verdicts.get(entry.path):
                self._verdicts[entry.path] = (await in_thread(verify, entry.champion)).status
                if str(entry.path) in self._table.rows:
                    self._table.update_cell(str(entry.path), "verdict", self._cells(entry)[-1])

    def _values(self, entry: Entry) -> tuple[Any, ...]:
        if not (champion := entry.champion):
            return entry.name, "does not open", "", -1, -1.0, "damaged"
        success = trained_success(champion)
        verdict = self._verdicts.get(entry.path) or "…"
        return (
            entry.name,
            str(champion.task),
            champion.method,
            champion.nodes,
            -1.0 if success is None else success,
            verdict,
        )

    def _cells(self, entry: Entry) -> list[Text]:
        name, task, method, nodes, success, verdict = self._values(entry)
        texts = (
            name,
            task,
            method,
            str(nodes) if nodes >= 0 else "",
            percent(success) if success >= 0 else "",
            f"{VERDICT_SIGNS.get(verdict, ' ')} {verdict}",
        )
        return [Text(text, no_wrap=True, overflow="ellipsis", end="") for text in texts]

    @on(Input.Changed)
    def _fill(self) -> None:
        table, selected = self._table, self.selected
        words = self.query_one(Input).value.casefold().split()
        rows = [(entry, self._values(entry)) for entry in self.entries]
        rows = [row for row in rows if all(word in " ".join(map(str, row[1])).casefold() for word in words)]
        if self._sort:
            column, backward = self._sort
            rows.sort(key=lambda row: row[1][column], reverse=backward)
        self.shown = [entry for entry, _ in rows]
        free = max(16, self.size.width - sum(_FIXED_WIDTHS) - 2 * len(_COLUMNS) - 1)
        names = min(max((cell_len(entry.name) for entry in self.entries), default=0), free * 3 // 5)
        table.clear(columns=True)
        for index, (label, width) in enumerate(zip(_COLUMNS, (names, free - names, *_FIXED_WIDTHS), strict=True)):
            table.add_column(label + self._sort_arrow(index), width=width, key=label)
        for entry in self.shown:
            table.add_row(*self._cells(entry), key=str(entry.path))
        table.move_cursor(
            row=next((at for at, entry in enumerate(self.shown) if selected and entry.path == selected.path), 0)
        )
        self._describe()

    def _sort_arrow(self, column: int) -> str:
        if self._sort == (column, False):
            return "▲"
        if self._sort == (column, True):
            return "▼"
        return ""

    @property
    def selected(self) -> Entry | None:
        return self.shown[self._table.cursor_row] if 0 <= self._table.cursor_row < len(self.shown) else None

    @on(DataTable.RowHighlighted)
    def _describe(self) -> None:
        about, entry = self.query_one("#about", Static), self.selected
        about.border_title = f"{len(self.shown):,} of {plural(len(self.entries), 'champion')} · enter to inspect"
        if not entry:
            about.update("Nothing matches. Press escape to clear the filter.")
        elif entry.champion:
            about.update(f"{entry.name}: {entry.champion.task}. {entry.champion.record.get('note') or entry.path}")
        else:
            about.update(f"✗ {entry.problem}")

    def action_focus_filter(self) -> None:
        self.query_one(Input).focus()

    @on(Input.Submitted)
    def _focus_table(self) -> None:
        self._table.focus()

    def action_clear_filter(self) -> None:
        self.query_one(Input).value = ""
        self._focus_table()

    def on_data_table_header_selected(self, event: DataTable.HeaderSelected) -> None:
        self._sort_by(event.column_index, self._sort == (event.column_index, False))

    def action_sort_next(self) -> None:
        self._sort_by((self._sort[0] + 1) % len(_COLUMNS) if self._sort else 0, False)

    def action_sort_reverse(self) -> None:
        column, backward = self._sort or (0, False)
        self._sort_by(column, not backward)

    def _sort_by(self, column: int, backward: bool) -> None:
        self._sort = column, backward
        self._fill()

    def on_data_table_row_selected(self) -> None:
        self.action_open("inspect")

    @job
    async def action_open(self, page: str) -> None:
        if entry := self.selected:
            await self.memgp.open(read_champion(entry.path), page)

    @job
    async def action_open_path(self) -> None:
        ask = Ask("Open", "The path of a champion file.", {"file": ""}, lambda file: read_champion(file.strip()))
        if champion := await self.app.push_screen_wait(ask):
            await self.memgp.open(champion)

    def _own(self, verb: str) -> Entry | None:
        if self.selected and self.selected.bundled:
            raise InputError(f"{self.selected.name} comes with memgp, so it cannot be {verb}.")
        return self.selected

    @job
    async def action_rename(self) -> None:
        if entry := self._own("renamed"):
            rename = self.memgp.library.rename
            await self.app.push_screen_wait(
                Ask("Rename", "", {"name": entry.name}, lambda name: rename(entry.name, name.strip()))
            )

    @job
    async def action_delete(self) -> None:
        if not (entry := self._own("deleted")):
            return
        if await self.app.push_screen_wait(Confirm("Delete", f"Delete {entry.name} for good?")):
            self.memgp.library.delete(entry.name)
            self.reload()

    @job
    async def action_import(self) -> None:
        request = await self.app.push_screen_wait(ask_what_to_import())
        if not request:
            return
        self.tell("Trying the champions ...")
        await self.memgp.executor()
        choice = await in_thread(choose, request.fits)
        self.app.clear_notifications()
        if not await self.app.push_screen_wait(Proposal(request, choice)):
            return
        champions = champions_of(choice.best.fit, request.file, choice.ties)
        self.tell(f"Verifying {plural(len(champions), 'champion')} ...")
        await in_thread(lambda: [add_to_library(champion, request.file) for champion in champions])
        self.tell(f"Imported {plural(len(champions), 'champion')}.")
        self.reload()
