"""The views that lead to a fault: each row is a place that the stepper can open."""

from textual import on
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from textual.widgets import DataTable, Static

from memgp.champions import Champion
from memgp.champions.diagnosis import FailureGroup, failure_groups
from memgp.champions.rulebook.steps import Place
from memgp.champions.rulebook.table import Rule
from memgp.champions.rules import rulebook
from memgp.engine import Score

from ...words import plural
from ..background import in_thread
from .tables import Excerpt, WideTable
from .views import View


class PlaceChosen(Message):
    def __init__(self, place: Place) -> None:
        super().__init__()
        self.place = place


class _PlacesView(View):
    """`places` has one for each row of the table."""

    DEFAULT_CSS = "_PlacesView .lead { height: auto; max-height: 5; padding: 0 1; }"

    def __init__(self) -> None:
        super().__init__()
        self.places: list[Place] = []
        self._champion: Champion | None = None

    def compose(self) -> ComposeResult:
        yield Static(classes="lead", markup=False)
        yield WideTable()
        yield Excerpt()

    def _begin(self, champion: Champion) -> None:
        self._champion, self.places = champion, []
        self.query_one(".lead", Static).update("Working ...")
        self.query_one(WideTable).show([], [])
        self.query_one(Excerpt).display = False

    @on(DataTable.RowHighlighted)
    def _show_excerpt(self, event: DataTable.RowHighlighted) -> None:
        if self._champion and 0 <= event.cursor_row < len(self.places):
            excerpt = self.query_one(Excerpt)
            excerpt.display = True
            excerpt.show(self._champion, self.places[event.cursor_row])

    @on(DataTable.RowSelected)
    def _choose(self, event: DataTable.RowSelected) -> None:
        self.post_message(PlaceChosen(self.places[event.cursor_row]))


class PolicyView(_PlacesView):
    TITLE = "Policy"

    async def fill(self, champion: Champion, score: Score) -> None:
        self._begin(champion)
        book = await in_thread(rulebook, champion, score.episodes)
        groups = await in_thread(failure_groups, champion, score.episodes, 0)
        lead = Content(f"Rules read off {plural(book.episodes, 'episode')}. {book.note}")
        self.query_one(".lead", Static).update(Content("\n").join([_commonest(groups, score), lead]))
        self.places = [rule.place for rule in book.rules]
        mistakes = [rule.mistakes for rule in book.rules]
        worst = mistakes.index(max(mistakes)) if mistakes else 0
        subject = "part" if champion.agent.compile(champion.task).layout.chosen else "in state"
        self.query_one(WideTable).show(["first mistakes", subject, "when", "then"], _rule_rows(book.rules), worst)


def _commonest(groups: list[FailureGroup], score: Score) -> Content:
    tested = plural(score.episodes, "episode")
    if not groups:
        return Content.styled(f"✓ No rule makes a mistake in {tested}.", "$text-success")
    group = groups[0]
    cause = f"✗ Commonest cause, in {len(group.episodes):,} of {tested}: {group.cause}."
    return Content.assemble((cause, "bold $text-error"), f" For example, {group.example}.")


def _rule_rows(rules: list[Rule]) -> list[list[str]]:
    rows, previous = [], None
    for rule in rules:
        mark = f"✗ {rule.mistakes:,}" if rule.mistakes else ""
        rows.append([mark, "" if rule.state == previous else rule.state, rule.when, f"→ {rule.then}"])
        previous = rule.state
    return rows


class FailuresView(_PlacesView):
    TITLE = "Failures"

    async def fill(self, champion: Champion, score: Score) -> None:
        self._begin(champion)
        groups = await in_thread(failure_groups, champion, score.episodes, 0)
        failed = sum(len(group.episodes) for group in groups)
        advice = "Each is counted by its first mistake." if failed else "Press t to try other options."
        self.query_one(".lead", Static).update(f"{failed:,} of {plural(score.episodes, 'episode')} fail. {advice}")
        self.places = [Place(group.episodes[0], group.step) for group in groups]
        rows = [[f"✗ {len(group.episodes):,}", group.cause, group.example] for group in groups]
        self.query_one(WideTable).show(["episodes", "cause", "for example"], rows)
