"""The views of the agent itself: its formulas and trees, and a network's diagram."""

from rich.table import Column, Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, ScrollableContainer
from textual.widgets import Static

from memgp.champions import Champion, Simplification
from memgp.champions.diagnosis import impacts
from memgp.champions.returns import show_return
from memgp.engine import Score

from ...words import chosen_memories, size_of
from ..background import in_thread
from ..widgets.listing import Listing
from .excerpt import AtWork
from .views import View, rewrite

# What a listing needs, or the table of steps beside it; and the rows that make a table worth showing.
_PANEL_WIDTH, _LEAST_STEP_ROWS = 55, 8


class ProgramView(View):
    TITLE = "Program"
    _original: Champion | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="in-short", classes="panel", markup=False)
        with Horizontal():
            yield Listing("original")
            yield Listing("simplified")
            yield AtWork()
        yield Static(id="invitation", markup=False)

    def on_resize(self) -> None:
        listings = 2 if self.query_one("#simplified").display else 1
        # Lines of rules are long, so on a narrow screen the two forms stand one above the other.
        has_rules = self._original is not None and self._original.agent.text is not None
        is_stacked = has_rules and self.size.width < listings * _PANEL_WIDTH
        self.query_one(Horizontal).styles.layout = "vertical" if is_stacked else "horizontal"
        self.query_one(AtWork).display = self.size.width // _PANEL_WIDTH > listings

    def applies(self, champion: Champion) -> bool:
        return True

    def present(self, champion: Champion) -> None:
        self._original, self.shown = champion, None
        listing = self.query_one("#original", Listing)
        listing.show(champion, None if _in_short(champion) else champion.formulas())
        listing.border_title = f"Original: {size_of(champion)}"
        self._present_in_short(champion)
        self.query_one(AtWork).clear()
        self.invite(f"Press s to simplify it, or a for algebra alone. {_impact_legend(champion)}")

    def _present_in_short(self, champion: Champion) -> None:
        panel, rows = self.query_one("#in-short", Static), _in_short(champion)
        panel.display, panel.border_title = bool(rows), f"It chose {chosen_memories(champion)}"
        grid = Table.grid(Column(style="bold"), Column(overflow="fold"), padding=(0, 2))
        for row in rows:
            grid.add_row(*map(Text, row))
        panel.update(grid)

    def invite(self, text: str) -> None:
        rewrite(self.query_one("#invitation", Static), text)
        self.query_one("#invitation").display, self.query_one("#simplified").display = True, False
        self.on_resize()

    def present_simplified(self, result: Simplification) -> None:
        listing = self.query_one("#simplified", Listing)
        self.query_one("#invitation").display, listing.display = False, True
        listing.show(result.champion, None if _in_short(result.champion) else result.formulas)
        listing.border_title = f"Simplified: {size_of(result.champion)}"
        self._present_in_short(result.champion)
        self.on_resize()

    async def fill(self, champion: Champion, score: Score) -> None:
        original = self._original or champion
        await self.query_one(AtWork).show(champion)
        lost = await in_thread(impacts, original)
        listing = self.query_one("#original", Listing)
        text = _lost_return_text if original.task.wants == "reward" else _impact_text
        listing.annotate([text(points) for points in lost])
        listing.border_title = f"Original: {size_of(original)} · impact"


def _impact_legend(champion: Champion) -> str:
    measure = "mean return" if champion.task.wants == "reward" else "score"
    change = "a constant replaces it" if champion.agent.text is None else "the rule is switched off"
    return f"Beside each line is its impact: how the {measure} changes when {change}. · is no change."


def _impact_text(points: float) -> str:
    if abs(points) >= 0.5:
        return f"{-points:+.0f}"
    return "~0" if points else "·"


def _lost_return_text(lost: float) -> str:
    shown = show_return(-lost, 2)
    return "·" if shown == "0" else shown if lost > 0 else f"+{shown}"


def _in_short(champion: Champion) -> list[list[str]]:
    """A line for each memory that was chosen, with its formulas, and one for the output."""
    layout, formulas = champion.agent.compile(champion.task).layout, champion.formulas()
    if not layout.chosen or champion.agent.text is not None:
        return []
    rows, notes = [], champion.agent.memory_notes(champion.task)
    for memory in layout.memories:
        parts = [f"{role.removeprefix(f'{memory.name}.')} = {formulas[role]}" for role in layout.roles_of(memory)]
        note = "" if notes[memory.name] == memory.kind else f"  ({notes[memory.name]})"
        rows.append([memory.name, ";  ".join(parts).removeprefix(f"{memory.name} ") + note])
    return [*rows, *([role, f"= {formulas[role]}"] for role in layout.outputs)]


class NetworkView(View):
    TITLE = "Network"
    _diagram_rows = 1

    def compose(self) -> ComposeResult:
        yield ScrollableContainer(Static("Working ...", markup=False, classes="unwrapped"))
        yield AtWork()

    def on_resize(self) -> None:
        """The steps take the rows that the diagram leaves, if those are enough."""
        has_room = self.size.height - self._diagram_rows >= _LEAST_STEP_ROWS
        self.query_one(AtWork).display = has_room
        self.query_one(ScrollableContainer).styles.height = self._diagram_rows if has_room else "1fr"

    def applies(self, champion: Champion) -> bool:
        return champion.agent.diagram(champion.task) is not None

    async def fill(self, champion: Champion, score: Score) -> None:
        diagram = champion.agent.diagram(champion.task) or ""
        self.query_one(".unwrapped", Static).update(diagram)
        self._diagram_rows = len(diagram.splitlines()) + 2  # with the padding above, and a row for a scrollbar
        self.on_resize()
        await self.query_one(AtWork).show(champion)
