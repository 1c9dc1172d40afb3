"""The Machine view: the champion's minimal automaton, a row for each transition."""

from textual import on
from textual.app import ComposeResult
from textual.widgets import DataTable, Static

from memgp.champions import Champion
from memgp.champions.automaton import NO_ANSWER, Automaton, automaton_of, episode_taking, why_no_automaton
from memgp.engine import Score
from memgp.tasks import InputError

from ...words import plural
from ..background import awaited_job, in_thread
from ..widgets.wide_table import WideTable
from .views import EpisodeChosen, View, rewrite

_MOST_STATES_DRAWN = 64


class MachineView(View):
    TITLE = "Machine"
    DEFAULT_CSS = "MachineView WideTable { height: 1fr; max-height: 100%; }"

    def __init__(self) -> None:
        super().__init__()
        self._drawn: tuple[Champion, Automaton] | None = None

    def compose(self) -> ComposeResult:
        yield Static(classes="lead", markup=False)
        yield WideTable()

    def applies(self, champion: Champion) -> bool:
        return not why_no_automaton(champion)

    async def fill(self, champion: Champion, score: Score) -> None:
        lead, table, self._drawn = self.query_one(Static), self.query_one(WideTable), None
        table.show([], [])
        try:
            automaton = await in_thread(automaton_of, champion)
        except InputError as error:
            rewrite(lead, str(error))
            return
        size = f"Its minimal automaton has {plural(automaton.states, 'state')}, and starts in s0."
        if automaton.states > _MOST_STATES_DRAWN:
            rewrite(lead, f"{size} That is too many to draw here. Press x to export it.")
            return
        where = "A state has the answer that it gives there." if automaton.outputs else "After / stands what it gives."
        rewrite(lead, f"{size} {where} Enter opens a transition in the stepper.")
        self._drawn = champion, automaton
        table.show(["state", "answer", "transition"], _rows(automaton))

    @on(DataTable.RowSelected)
    def _choose(self, event: DataTable.RowSelected) -> None:
        self._open(event.cursor_row)

    @awaited_job
    async def _open(self, row: int) -> None:
        assert self._drawn
        champion, automaton = self._drawn
        transition = automaton.transitions[row]
        if found := await in_thread(episode_taking, transition, automaton, champion.task):
            self.post_message(EpisodeChosen(*found, f"s{transition.source} on {transition.symbol}"))
        else:
            self.notify("No short episode of the task takes this transition.", timeout=3)


def _rows(automaton: Automaton) -> list[list[str]]:
    labels = [" / ".join(filter(None, [each.symbol, each.output])) for each in automaton.transitions]
    width, rows, previous = max(map(len, labels), default=0), [], None
    for (source, _, _, target, _), label in zip(automaton.transitions, labels, strict=True):
        answer = automaton.outputs[source] if automaton.outputs else ""
        state = (
            [f"({f's{source}'})", "none asked" if answer == NO_ANSWER else answer] if source != previous else ["", ""]
        )
        arrow = f"──{f' {label} ':─^{width + 2}}─▶ (s{target})"
        rows.append([*state, arrow + "  ↺" * (source == target)])
        previous = source
    return rows
