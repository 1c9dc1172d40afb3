"""The views that lead to a fault: each row is a place that the stepper can open."""

from typing import cast

from textual import on
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from textual.widgets import DataTable, Static

from memgp.champions import Champion
from memgp.champions.rulebook.steps import Place
from memgp.champions.rulebook.table import Rule
from memgp.champions.rules import rulebook
from memgp.engine import Score

from ...success_words import accuracy_text
from ...words import plural
from ..background import in_thread
from ..widgets.wide_table import WideTable
from ..workspace import Workspace
from .excerpt import Excerpt
from .findings import Findings, find
from .views import View, rewrite


class PlaceChosen(Message):
    def __init__(self, place: Place) -> None:
        super().__init__()
        self.place = place


class PlacesView(View):
    """`places` has one for each row of the table."""

    def __init__(self) -> None:
        super().__init__()
        self.places: list[Place] = []
        self._findings: Findings | None = None

    def compose(self) -> ComposeResult:
        yield Static(classes="lead", markup=False)
        yield WideTable()
        yield Excerpt()

    async def _find(self, champion: Champion, score: Score) -> Findings:
        self.places = []
        self._lead_with("Working ...")
        self.query_one(WideTable).show([], [])
        self.query_one(Excerpt).display = False
        self._findings = await find(cast(Workspace, self.app), champion, score)
        return self._findings

    def _lead_with(self, text: str | Content) -> None:
        rewrite(self.query_one(".lead", Static), text)

    @on(DataTable.RowHighlighted)
    def _show_excerpt(self, event: DataTable.RowHighlighted) -> None:
        if self._findings and 0 <= event.cursor_row < len(self.places):
            excerpt = self.query_one(Excerpt)
            excerpt.display = True
            excerpt.show(self._findings, self.places[event.cursor_row])

    @on(DataTable.RowSelected)
    def _choose(self, event: DataTable.RowSelected) -> None:
        self.post_message(PlaceChosen(self.places[event.cursor_row]))

    def key_enter(self) -> None:
        if not self.places:
            self.notify("There is no row to open.", timeout=3)


class PolicyView(PlacesView):
    TITLE = "Policy"

    def applies(self, champion: Champion) -> bool:
        """A program that is written as rules is its own policy."""
        return super().applies(champion) and champion.agent.text is None

    async def fill(self, champion: Champion, score: Score) -> None:
        findings = await self._find(champion, score)
        counterexample = findings.counterexample.episode if findings.counterexample else None
        book = await in_thread(rulebook, champion, score.episodes, counterexample)
        source = Content.styled(f"Rules read off {plural(book.episodes, 'episode')}. {book.note}", "$foreground-muted")
        self._lead_with(Content("\n").join([_commonest(findings, score), source]))
        self.places = [rule.place for rule in book.rules]
        mistakes = [rule.mistakes for rule in book.rules]
        worst = mistakes.index(max(mistakes)) if mistakes else 0
        subject = "part" if champion.agent.compile(champion.task).layout.chosen else "in state"
        self.query_one(WideTable).show(["failures", subject, "when", "then"], _rule_rows(book.rules), worst)


def _commonest(findings: Findings, score: Score) -> Content:
    tested = plural(score.episodes, "episode")
    if findings.groups:
        group = findings.groups[0]
        cause = f"✗ Commonest cause, in {len(group.episodes):,} of {tested}: {group.cause}."
        return Content.assemble((cause, "bold $text-error"), f" For example, {group.example}.")
    if found := findings.counterexample:
        cause = f"✗ Cause in the counterexample: {found.kind}."
        return Content.assemble((cause, "bold $text-error"), f" No rule makes a mistake in the test's {tested}.")
    return Content.styled(f"✓ No rule makes a mistake in {tested}.", "$text-success")


def _rule_rows(rules: list[Rule]) -> list[list[str]]:
    rows, previous = [], None
    for rule in rules:
        mark = f"✗ {rule.mistakes:,}" if rule.mistakes else ""
        rows.append([mark, "" if rule.state == previous else rule.state, rule.when, f"→ {rule.then}"])
        previous = rule.state
    return rows


class FailuresView(PlacesView):
    TITLE = "Failures"

    async def fill(self, champion: Champion, score: Score) -> None:
        findings = await self._find(champion, score)
        failed = sum(len(group.episodes) for group in findings.groups)
        advice = "Each is counted by its first mistake." if failed else "Press t to try other options."
        accuracy = accuracy_text(champion, score)
        self._lead_with(f"{failed:,} of {plural(score.episodes, 'episode')} fail. {advice}\n{accuracy}".strip())
        rows = [[f"✗ {len(group.episodes):,}", group.cause, group.example] for group in findings.groups]
        if found := findings.counterexample:
            rows.append(["✗ counterexample", found.kind, found.cause])
        self.places = findings.places
        self.query_one(WideTable).show(["episodes", "cause", "for example"], rows)
