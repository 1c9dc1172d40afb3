"""The Examples view: a champion of a file on the part that is held out, and the rows that it gets wrong."""

from textual import on
from textual.app import ComposeResult
from textual.widgets import DataTable, Static

from memgp.champions import Champion
from memgp.champions.predicting import Place, WrongRows
from memgp.engine import Score

from ...summary import summary_of
from ..background import in_thread
from ..widgets.wide_table import WideTable
from .views import EpisodeChosen, View, rewrite

_MOST_ROWS = 200


class ExamplesView(View):
    TITLE = "Examples"
    DEFAULT_CSS = """
    ExamplesView Static.lead { max-height: 70%; }
    ExamplesView WideTable { height: 1fr; max-height: 100%; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._places: list[Place] = []

    def compose(self) -> ComposeResult:
        yield Static(classes="lead", markup=False)
        yield WideTable()

    def applies(self, champion: Champion) -> bool:
        return champion.task.wants == "examples"

    async def fill(self, champion: Champion, score: Score) -> None:
        _, lines = await in_thread(summary_of, champion)
        wrong = await in_thread(WrongRows, champion)
        self._places = [wrong.place(index) for index in range(min(len(wrong), _MOST_ROWS))]
        rewrite(self.query_one(Static), "\n".join(lines))
        rows = [
            [f"✗ {episode.rows[step]:,}", episode.label, champion.task.show_item(float(episode.answers[step]))]
            for episode, step in self._places
        ]
        self.query_one(WideTable).show(["wrong row · enter opens it", "in", "the file says"], rows)

    @on(DataTable.RowSelected)
    def _choose(self, event: DataTable.RowSelected) -> None:
        episode, step = self._places[event.cursor_row]
        self.post_message(EpisodeChosen(episode, step, episode.label))
