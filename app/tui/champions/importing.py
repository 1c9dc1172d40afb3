"""The two dialogs of an import: what to read, and which of the champions that were found to add."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Button, SelectionList, Static
from textual.widgets.selection_list import Selection

from memgp.champions.exchange.choosing import Choice
from memgp.champions.exchange.fitting import Fit, task_names
from memgp.champions.exchange.importing import Arrival, read_file
from memgp.tasks import make_task
from memgp.tasks.options import Option, parse_assignments

from ...import_words import describe_choice
from ...words import a_few, percent, plural, size_of
from ..widgets.dialogs import Ask, Dialog
from ..widgets.fields import path_option

_BEST_FIT = "best fit"
_PROSE = (
    "DEAP trees as text or a pickle, or NEAT as a pickle or neat-python's JSON export. Best fit finds the task and "
    "options on which they score best. Options are like depth=21. A NEAT config is for pickled genomes."
)


class Request(NamedTuple):
    file: str
    fits: list[Fit]
    task_is_open: bool


def ask_what_to_import() -> Ask[Request]:
    tasks = Option(_BEST_FIT, choices=(_BEST_FIT, *task_names()))
    return Ask(
        "Import", _PROSE, {"file": path_option(), "task": tasks, "options": "", "neat_config": path_option()}, _request
    )


def _request(file: str, task: str, options: str, neat_config: str) -> Request:
    file = file.strip()
    opened = read_file(file, neat_config.strip())
    given = parse_assignments(options.split())
    if task == _BEST_FIT:
        return Request(file, opened.fits(given), task_is_open=True)
    return Request(file, [opened.fit(make_task(task, **given))], task_is_open=False)


class Proposal(Dialog[list[Arrival]]):
    """It closes with those that are ticked. All that are new begin so."""

    AUTO_FOCUS = "SelectionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,enter", "take", priority=True),
        Binding("n", "cancel"),
        Binding("a", "tick_all"),
    ]
    HINT = "space: tick · a: all or none · enter: import · escape: cancel"

    def __init__(self, request: Request, choice: Choice, arrived: Sequence[Arrival]) -> None:
        self._arrived, self._successes = arrived, choice.best.successes
        skipped = sum(bool(twin) for _, twin in arrived)
        summary = f"This adds {len(arrived) - skipped:,}" + (f", and skips {skipped:,}." if skipped else ".")
        about = describe_choice(choice, request.task_is_open)
        super().__init__(f"Import {plural(len(arrived) - skipped, 'champion')}", "\n".join([*about, summary]))

    def body(self) -> ComposeResult:
        rows = [
            Selection(Content(self._line(at)), at, not twin, disabled=bool(twin))
            for at, (_, twin) in enumerate(self._arrived)
        ]
        self._list = SelectionList(*rows, classes="elastic", compact=True)
        yield self._list
        yield Static(id="ticked")
        yield self.buttons("Import")

    def _line(self, at: int) -> str:
        champion, twin = self._arrived[at]
        if twin:
            return f"{champion.name} is there already, as {twin.stem}"
        success = self._successes[at] if at < len(self._successes) else None
        return f"{champion.name}, {size_of(champion)}" + (
            f", success {percent(success)}" if success is not None and success >= 0 else ""
        )

    def on_mount(self) -> None:
        self._count()

    @on(SelectionList.SelectedChanged)
    def _count(self) -> None:
        """The ticks differ only in colour, so they are named too."""
        names = [self._arrived[at].champion.name for at in sorted(self._list.selected)]
        self.query_one("#ticked", Static).update(Content(f"Ticked: {a_few(names) or 'none'}."))

    def action_tick_all(self) -> None:
        if self._list.selected:
            self._list.deselect_all()
        else:
            self._list.select_all()

    @on(Button.Pressed, "#yes")
    def action_take(self) -> None:
        if self.focused is self.query_one("#cancel"):
            self.close(None)
        else:
            self.close([self._arrived[at] for at in sorted(self._list.selected) if not self._arrived[at].twin])
