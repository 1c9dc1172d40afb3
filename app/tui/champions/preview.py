"""The chosen champion: how it stands, and its program."""

from textual.app import ComposeResult
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from memgp.champions import Champion

from ...success_words import named_success
from ...words import VERDICT_SIGNS, size_of
from ..widgets.program import memories_of_choice, program_lines
from .rows import Row

_VERDICT_STYLES = {"proven": "bold $text-success", "fails": "bold $text-error", "unknown": "bold $text-warning"}


class Preview(Container):
    SCOPED_CSS = False  # the rules depend on classes of the screen
    DEFAULT_CSS = """
    Preview { height: 9; }
    Preview VerticalScroll { height: 1fr; }
    Preview #facts { height: auto; max-height: 3; }
    Preview #story { display: none; color: $text-muted; }
    .-tall Preview { height: 35%; }
    .-tall Preview #facts { max-height: 5; margin-bottom: 1; }
    .-wide Preview { layout: horizontal; }
    .-wide Preview #words { width: 2fr; height: 1fr; margin-right: 3; }
    .-wide Preview #facts { max-height: 100%; margin-bottom: 1; }
    .-wide Preview #story { display: block; }
    .-wide Preview #formulas { width: 3fr; }
    Preview #words { height: auto; }
    """

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._facts = Static("Reading the library ...", id="facts", markup=False)
        self._story, self._program = Static(id="story", markup=False), Static(markup=False)

    def compose(self) -> ComposeResult:
        yield VerticalScroll(self._facts, self._story, id="words", can_focus=False)
        yield VerticalScroll(self._program, id="formulas", can_focus=False)

    def say(self, text: str) -> None:
        self._facts.update("")
        self._story.update("")
        self._program.update(text)

    def show(self, row: Row) -> None:
        if not (champion := row.entry.champion):
            self.say(f"✗ {row.problem}")
            return
        title = Content.assemble((row.entry.name, "bold"), f" · {champion.task}")
        self._facts.update(Content("\n").join([title, _standing(row, champion)]))
        note = champion.record.get("note", "")
        self._story.update(f"{note}\n{'Comes with memgp.' if row.entry.bundled else row.entry.path}".strip())
        # A narrow screen has no column for the note.
        below = [Content.styled(note, "$foreground-muted")] if note and not self.screen.has_class("-wide") else []
        self._program.update(Content("\n").join([*program_lines(champion), *below]))


def _standing(row: Row, champion: Champion) -> Content:
    if row.problem:
        return Content.styled(f"✗ {row.problem}", "$text-error")
    verdict = row.verdict or ""
    given_memory = row.texts["memory"] if memories_of_choice(champion) is None else ""
    return Content.assemble(
        (f"{VERDICT_SIGNS.get(verdict, '')} {verdict or 'verifying …'}".strip(), _VERDICT_STYLES.get(verdict, "")),
        f" · {named_success(champion, row.score) if row.score else 'success …'}",
        f" · {size_of(champion)}",
        f" · memory: {given_memory}" if given_memory else "",
    )
