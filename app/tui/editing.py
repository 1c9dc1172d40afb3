"""The dialogs that edit the open champion: its trees, all of its rules as one text, or one rule where it stands."""

import re
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static, TextArea

from memgp.engine.rules.agent import Rules
from memgp.engine.rules.printing import numbered_lines
from memgp.engine.rules.vocabulary import spellings
from memgp.tasks import InputError
from memgp.tasks.options import Option

from ..errors import describe
from .step.session import Session
from .widgets.dialogs import Ask, Dialog
from .widgets.fields import LineInput

_LINE = re.compile(r"line (\d+): ")
_LEAST_ROWS = 8


def trees_editor(session: Session, focus: str | None) -> Ask[bool]:
    """Like the others, it closes with whether the agent was changed."""
    task, agent = session.champion.task, session.champion.agent
    texts = agent.editable(task)
    if texts is None:
        raise InputError("only trees and rules are edited here. A network or a linear program is JSON in its file.")
    layout = session.champion._program.layout
    looked_up = re.findall(r"\w+\.\w+(?=\()", " ".join(texts.values()))
    words = [*layout.reads, *(f"{function}(x)" for function in dict.fromkeys(looked_up))]
    signs = "+ - * / %" if layout.chosen else "+ - * /"
    prose = f"Formulas of {', '.join(words)}, with {signs} and `a if x < y else b`."
    if layout.bid_list:
        prose += " An empty role never wins."
    gene_help = "Not a formula: a whole number, or empty for none."
    fields = {name: Option(text, "" if name in layout.roles else gene_help) for name, text in texts.items()}
    return Ask("Edit the trees", prose, fields, lambda **typed: session.edit(agent.edited(typed, task)), texts, focus)


class RulesEditor(Dialog[bool]):
    """A text that was left without being applied comes back as long as the rules stay as they are."""

    DEFAULT_CSS = "RulesEditor TextArea { background: $foreground 10%; }"
    AUTO_FOCUS = "TextArea"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "apply", "Apply", priority=True)]
    HINT = "ctrl+s: apply · ctrl+z: undo · escape: cancel"

    def __init__(self, session: Session, rules: Rules) -> None:
        inputs = ", ".join(spellings(tuple(session.champion.task.inputs)))
        prose = f"The rules run in order, and each sees what the earlier ones wrote. They may read {inputs}."
        super().__init__("Edit the rules", prose)
        self._session, self._rules = session, rules
        self._area = TextArea(rules.text, soft_wrap=False, show_line_numbers=True, compact=True, classes="elastic")

    def body(self) -> ComposeResult:
        yield self._area
        yield Static(id="problem", markup=False)
        yield self.buttons("Apply")

    def on_mount(self) -> None:
        if draft := self._session.drafts.get(self._rules.text):
            self._area.replace(draft, (0, 0), self._area.document.end)
            self._area.move_cursor((0, 0))
            self._say("This is the text that you left. ctrl+z gives the champion's own.")
        self._make_room()

    @on(TextArea.Changed)
    def _make_room(self) -> None:
        self._area.styles.height = max(_LEAST_ROWS, self._area.document.line_count + 1)

    def _say(self, text: str) -> None:
        self.query_one("#problem", Static).update(text)
        self.call_after_refresh(self.fit)

    @on(Button.Pressed, "#yes")
    def action_apply(self) -> None:
        try:
            edited = Rules.parse(self._area.text, self._session.champion.task)
        except InputError as error:
            self._say(f"✗ {describe(error)}")
            if line := _LINE.match(str(error)):
                self._area.move_cursor((int(line[1]) - 1, 0))
            self._area.focus()
        else:
            self._session.drafts.pop(self._rules.text, None)
            self.dismiss(self._session.edit(edited))

    def close(self, result: bool | None) -> None:
        is_changed = self._area.text != self._rules.text
        self._session.drafts[self._rules.text] = self._area.text if is_changed else ""
        super().close(result)


class RuleEditor(ModalScreen[bool | None]):
    """It covers the rule's own row of the screen, and the row below for a hint."""

    DEFAULT_CSS = """
    RuleEditor { background: transparent; }
    RuleEditor > * { position: absolute; }
    RuleEditor Input, RuleEditor Input:focus { background: $primary-muted; }
    RuleEditor Static { background: $panel; color: $text-muted; height: auto; }
    RuleEditor Static.wrong { color: $text-error; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss", "Close")]

    def __init__(self, session: Session, rules: Rules, place: int, row: Region) -> None:
        super().__init__()
        self._session, self._row = session, row
        places, lines = zip(*numbered_lines(rules), strict=True)
        self._lines, self._at = list(lines), places.index(place)

    def compose(self) -> ComposeResult:
        field = LineInput(self._lines[self._at], compact=True, select_on_focus=False)
        hint = Static("enter: apply · escape: cancel · an empty line deletes the rule", markup=False)
        for below, widget in enumerate((field, hint)):
            widget.styles.offset, widget.styles.width = (self._row.x, self._row.y + below), self._row.width
            yield widget

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._lines[self._at] = event.value
        try:
            edited = Rules.parse("\n".join(self._lines), self._session.champion.task)
        except InputError as error:
            problem = describe(error).removeprefix(f"line {self._at + 1}: ")
            self.query_one(Static).add_class("wrong").update(f"✗ {problem}")
        else:
            self.dismiss(self._session.edit(edited))
