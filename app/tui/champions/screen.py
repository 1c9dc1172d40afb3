"""The Champions screen."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import DataTable, Input

from memgp.champions import verify
from memgp.champions.champion import read_champion
from memgp.champions.exchange.choosing import choose
from memgp.champions.exchange.importing import add_to_library, arrivals, champions_of
from memgp.champions.library import Entry
from memgp.champions.trash import DAYS_KEPT, Trash
from memgp.tasks import InputError

from ...errors import describe
from ...words import a_few, plural
from ..background import awaited_job, in_thread, job
from ..page import Page, key
from ..step.session import Session
from ..widgets.dialogs import Ask, Confirm
from ..widgets.fields import LineInput, path_option
from .importing import Proposal, ask_what_to_import
from .names import in_natural_order
from .preview import Preview
from .rows import Row
from .table import LibraryTable

_FIRST_SCREENFUL = 60
_NO_MATCH = "Nothing matches. Press escape to clear the filter."


class ChampionsPage(Page):
    PAGE = "champions"
    HELP = (
        "Your champions, the newest first, then the bundled ones. An import or a set of seeds is folded into one row, "
        "marked ▸. A verdict is ✓ proven at every depth or length, ✗ fails, or ? unknown. "
        "Click a column's heading to sort by it."
    )
    AUTO_FOCUS = "DataTable"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "open('inspect')", "Inspect the champion, or unfold a set"),
        key("s", "open('step')", "Step through it", "step"),
        key("slash", "focus_filter", "Filter by words", "filter"),
        key("escape", "clear", "Clear the filter, or else the marks"),
        key("i", "import", "Import from DEAP or neat-python", "import"),
        key("space", "mark", "Mark it for comparing or deleting, or unmark it", "mark"),
        key("c", "compare", "Step through the two marked champions, from where they first differ", "compare"),
        key("d,delete", "delete", "Delete the marked champions, or else this one", "delete"),
        key("u", "undo", "Put back what was last deleted", "undo"),
        key("t", "sort_next", "Sort by the next column", "sort"),
        key("r", "rename", "Rename it", "rename"),
        key("o", "open_path", "Open a champion file by its path", "open file"),
        key("a", "mark_all", "Mark all of yours that the filter shows, or unmark them", "mark all"),
        key("f", "fold", "Fold the champion's set into one row, or unfold it"),
        key("T", "sort_reverse", "Reverse the order"),
    ]
    DEFAULT_CSS = "ChampionsPage Input { padding: 0 1; }"

    def __init__(self) -> None:
        super().__init__()
        self._filter = LineInput(placeholder="Press / to filter by name, task, method, memory or verdict", compact=True)
        self.table, self._preview = LibraryTable(), Preview()
        self._reading = True
        # Where the cursor goes after the next reading.
        self._destination: Path | None = None

    def body(self) -> ComposeResult:
        yield self._filter
        yield self.table
        yield self._preview

    def on_screen_resume(self) -> None:
        self.reload()

    def on_resize(self) -> None:
        self.call_after_refresh(self._describe)

    def _go_to(self, path: Path) -> None:
        self._destination = path
        self.reload()

    @awaited_job
    async def reload(self) -> None:
        unread = self.memgp.library._each_entry()
        rows = await in_thread(self._rows_of, islice(unread, _FIRST_SCREENFUL))
        if self._reading and len(rows) == _FIRST_SCREENFUL:  # a large library shows before all of it is read
            self._show(rows, None)
        rows += await in_thread(self._rows_of, unread)
        select, self._destination = self._destination, None
        if self._reading and self.table.cursor_row == 0 and rows:
            select = _in_order(rows)[0].entry.path
        self._reading = False
        self._show(rows, select)
        self.call_after_refresh(self._complete_rows)

    def _rows_of(self, entries: Iterator[Entry]) -> list[Row]:
        """What has been worked out for an entry is kept."""
        known = {row.entry.path: row for row in self.table.every}
        return [row if (row := known.get(entry.path)) and row.entry == entry else Row(entry) for entry in entries]

    def _show(self, rows: list[Row], select: Path | None) -> None:
        rows = _in_order(rows)
        if rows != self.table.every or select:
            self.table.every = rows
            self.table.marked &= {row.entry.path for row in rows}
            self.table.fill(select)
        self._describe()

    @job
    async def _complete_rows(self) -> None:
        await self.memgp.executor()
        while self.is_current and (row := self.table.next_incomplete()) and (champion := row.entry.champion):
            try:
                if row.score is None:
                    row.score = await self.memgp.success(champion)
                else:
                    row.verdict = (await in_thread(verify, champion)).status
            except Exception as error:  # one champion must not hold up the others
                row.problem = describe(error)
            self.table.redraw([row])
            if row is self.table.selected:
                self._describe()

    @on(DataTable.RowHighlighted)
    def _describe(self) -> None:
        table = self.table
        count = f"{sum(len(table.members(row)) for row in table.shown):,} of {plural(len(table.every), 'champion')}"
        advice = "enter to unfold" if table.selected and len(table.members(table.selected)) > 1 else "enter to inspect"
        if table.marked:
            advice = f"{len(table.marked):,} marked · {'c to compare · ' * (len(table.marked) == 2)}d to delete"
        self._preview.border_title = "Reading the library ..." if self._reading else f"{count} · {advice}"
        if table.selected:
            self._preview.show(table.selected)
        elif table.every:
            self._preview.say(_NO_MATCH)

    @on(Input.Changed)
    def _apply_filter(self) -> None:
        if (words := self._filter.value.casefold().split()) != self.table.words:
            self.table.words = words
            self.table.fill()
            self._describe()

    def action_focus_filter(self) -> None:
        self._filter.focus()

    @on(Input.Submitted)
    def _focus_table(self) -> None:
        self.table.focus()

    def action_clear(self) -> None:
        if self._filter.value or self._filter.has_focus:
            self._filter.value = ""
            self._focus_table()
        elif self.table.marked:
            self._toggle(self._marked())
        else:
            self.tell("There is no filter and no mark to clear.")

    def action_sort_next(self) -> None:
        self.table.sort_by_next()

    def action_sort_reverse(self) -> None:
        column, backward = self.table.order or ("name", False)
        self.table.sort_by(column, not backward)

    def on_data_table_row_selected(self) -> None:
        self.action_open("inspect")

    def _chosen(self) -> Row:
        if not self.table.selected:
            raise InputError(_NO_MATCH if self.table.every else "the library is still being read.")
        return self.table.selected

    def _own(self, verb: str) -> Row:
        row = self._chosen()
        if len(self.table.members(row)) > 1:
            raise InputError("this row is a set of champions. Press enter to unfold it.")
        if row.entry.bundled:
            raise InputError(f"{row.entry.name} comes with memgp, so it cannot be {verb}.")
        return row

    @job
    async def action_open(self, page: str) -> None:
        if len(self.table.members(self._chosen())) > 1:
            self.action_fold()
        else:
            await self.memgp.open(read_champion(self._chosen().entry.path), page)

    def action_fold(self) -> None:
        if self.table.selected and (name := self.table.selected.set_name):
            self.table.unfolded ^= {name}
            self.table.fill()
            self._describe()
        else:
            self.tell("This champion is in no set.")

    @awaited_job
    async def action_compare(self) -> None:
        if len(marked := self._marked()) != 2:
            self.tell(f"Mark two champions with space first. {len(marked):,} are marked.")
            return
        first, second = (read_champion(row.entry.path) for row in marked)
        session = Session(first)
        session.compare(second)
        await self.memgp.executor(first)
        differ = await in_thread(session.go_to_first_difference)
        await self.memgp.open_session(session, "step")
        self.app.screen.post_message(events.ScreenResume())
        self.notify(
            "This is where they first differ." if differ else "They do the same on every episode that was tried."
        )

    @job
    async def action_open_path(self) -> None:
        ask = Ask(
            "Open", "The path of a champion file.", {"file": path_option()}, lambda file: read_champion(file.strip())
        )
        if champion := await self.app.push_screen_wait(ask):
            await self.memgp.open(champion)

    @job
    async def action_rename(self) -> None:
        entry, library = self._own("renamed").entry, self.memgp.library

        def rename(name: str) -> Path:
            return entry.path if name.strip() == entry.name else library.rename(entry.name, name.strip())

        if path := await self.app.push_screen_wait(Ask("Rename", "", {"name": entry.name}, rename)):
            self._go_to(path)

    def _marked(self) -> list[Row]:
        return [row for row in self.table.every if row.entry.path in self.table.marked]

    def _toggle(self, rows: list[Row]) -> None:
        self.table.toggle(rows)
        self._describe()

    def action_mark(self) -> None:
        """Not a job, as a second press would replace the first."""
        try:
            self._toggle(self.table.members(self._chosen()))
        except InputError as error:
            self.tell(describe(error))
        else:
            self.table.move_cursor(row=self.table.cursor_row + 1)

    def action_mark_all(self) -> None:
        if own := [each for row in self.table.shown for each in self.table.members(row) if not each.entry.bundled]:
            self._toggle(own)
        else:
            self.tell("None of these is yours, and bundled champions cannot be deleted.")

    @job
    async def action_delete(self) -> None:
        entries = [row.entry for row in self._marked() or self.table.members(self._chosen())]
        for entry in entries:
            if entry.bundled:
                raise InputError(f"{entry.name} comes with memgp, so it cannot be deleted.")
        champions, names = plural(len(entries), "champion"), [entry.name for entry in entries]
        prose = f"For {DAYS_KEPT} days, u on this screen undoes it."
        if await self.app.push_screen_wait(Confirm(f"Delete {champions}", prose, names)):
            try:
                Trash(self.memgp.library).delete([entry.path for entry in entries])
            finally:
                self.reload()
            self.tell(f"Deleted {a_few(names)}. Press u to undo.")

    @job
    async def action_undo(self) -> None:
        if paths := Trash(self.memgp.library).undo():
            self.tell(f"Put back {a_few([path.stem for path in paths])}.")
            self._go_to(paths[0])
        else:
            self.tell("There is no deletion to undo.")

    @job
    async def action_import(self) -> None:
        request, library = await self.app.push_screen_wait(ask_what_to_import()), self.memgp.library
        if not request:
            return
        self.tell("Trying the champions ...")
        await self.memgp.executor()
        choice = await in_thread(choose, request.fits)
        champions = champions_of(choice.best.fit, request.file, choice.ties)
        arrived = await in_thread(arrivals, champions, request.file, library)
        new, twins = [one for one in arrived if not one.twin], [one.twin for one in arrived if one.twin]
        if not new:
            self.tell(f"Nothing to import: the library has it all, as {a_few([twin.stem for twin in twins])}.")
            self._go_to(twins[0])
            return
        self.app.call_later(self.app.clear_notifications)  # behind the notice, which may not be up yet
        ticked = await self.app.push_screen_wait(Proposal(request, choice, arrived))
        if not ticked:
            return
        self.tell(f"Verifying {plural(len(ticked), 'champion')} ...")
        paths = await in_thread(lambda: [add_to_library(arrival, library) for arrival in ticked])
        skipped = f", and skipped {len(twins):,}" if twins else ""
        self.tell(f"Imported {plural(len(ticked), 'champion')}{skipped}.")
        self._go_to(paths[0])


def _in_order(rows: list[Row]) -> list[Row]:
    """The newest first, with the members of a set together. The bundled ones come last, by name."""
    latest = {row.set_name: row.saved_at for row in sorted(rows, key=lambda row: row.saved_at) if row.set_name}

    def place(row: Row) -> tuple[bool, float, str, list[tuple[int, str]]]:
        age = 0.0 if row.entry.bundled else -latest.get(row.set_name, row.saved_at)
        return row.entry.bundled, age, row.set_name, in_natural_order(row.entry.name)

    return sorted(rows, key=place)
