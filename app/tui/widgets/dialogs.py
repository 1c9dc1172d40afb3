"""Dialogs: ask, choose, confirm, read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from textual import on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, ScrollableContainer, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Input, OptionList, Static

from memgp.tasks.options import Option

from ...errors import describe
from .fields import Fields

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > VerticalGroup {
        width: 90%; max-width: 100; max-height: 95%; padding: 0 1; background: $surface;
        border: round $accent; border-title-style: bold; border-subtitle-color: $text-muted;
    }
    Dialog .prose { margin-bottom: 1; }
    Dialog #problem { color: $text-error; }
    Dialog HorizontalGroup { align-horizontal: right; }
    Dialog Button { margin-left: 2; min-width: 10; }
    Dialog VerticalScroll, Dialog OptionList { height: auto; max-height: 60vh; }
    Dialog ScrollableContainer#text { height: auto; max-height: 85vh; }
    Dialog Input, Dialog SelectCurrent { background: $foreground 10%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "cancel", "Close")]
    HINT = "enter: OK · escape: cancel"

    def __init__(self, heading: str, prose: str = "") -> None:
        super().__init__()
        self._heading, self._prose = heading, prose

    def compose(self) -> ComposeResult:
        with VerticalGroup() as box:
            box.border_title, box.border_subtitle = Content(self._heading), self.HINT
            if self._prose:
                yield Static(self._prose, markup=False, classes="prose")
            yield from self.body()

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def close(self, result: T | None) -> None:
        if self.is_active:  # two keys in quick succession must not close the screen below too
            self.dismiss(result)

    @on(Button.Pressed, "#cancel")
    def action_cancel(self) -> None:
        self.close(None)

    def buttons(self, yes: str) -> HorizontalGroup:
        return HorizontalGroup(
            Button(yes, "primary", id="yes", compact=True), Button("Cancel", id="cancel", compact=True)
        )


class Ask(Dialog[T]):
    """Some fields. `use` turns their values into the result; while it raises, the dialog stays and says why."""

    AUTO_FOCUS = "Input, Select, Checkbox"

    def __init__(
        self,
        heading: str,
        prose: str,
        fields: Mapping[str, Option | str],
        use: Callable[..., T],
        values: Mapping[str, Any] | None = None,
        focus: str | None = None,
    ) -> None:
        super().__init__(heading, prose)
        rules = {name: Option(rule) if isinstance(rule, str) else rule for name, rule in fields.items()}
        self._fields, self._use, self._focus = Fields(rules, values), use, focus

    def body(self) -> ComposeResult:
        yield VerticalScroll(self._fields, can_focus=False)
        yield Static(id="problem", markup=False)
        yield self.buttons("OK")

    def on_mount(self) -> None:
        if self._focus in self._fields.fields:
            self._fields.fields[self._focus].control.focus()

    @on(Input.Submitted)
    @on(Button.Pressed, "#yes")
    def submit(self) -> None:
        try:
            if self.is_active:
                self.close(self._use(**self._fields.read()))
        except Exception as error:
            self.query_one("#problem", Static).update(f"✗ {describe(error)}")


class Choose(Dialog[int]):
    def __init__(self, heading: str, prose: str, choices: Sequence[str]) -> None:
        super().__init__(heading, prose)
        self._choices = choices

    def body(self) -> ComposeResult:
        yield OptionList(*map(Content, self._choices), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close(event.option_index)


class Confirm(Dialog[bool]):
    AUTO_FOCUS = "#cancel"
    BINDINGS: ClassVar[list[BindingType]] = [("y", "yes", "Yes"), ("n", "cancel", "No")]
    HINT = "y: yes · n: no"

    def body(self) -> ComposeResult:
        yield self.buttons(self._heading)

    @on(Button.Pressed, "#yes")
    def action_yes(self) -> None:
        self.close(True)


class Reader(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("q,question_mark,enter", "cancel", "Close")]
    HINT = "arrows: scroll · escape: close"

    def __init__(self, heading: str, text: str, wrap: bool = True) -> None:
        super().__init__(heading)
        self._text, self._wrap = text, wrap

    def body(self) -> ComposeResult:
        text = Static(self._text, markup=False)
        text.styles.width = "1fr" if self._wrap else "auto"
        yield ScrollableContainer(text, id="text")


def key_table(app: App[Any], bindings: Iterable[Binding]) -> str:
    def display(binding: Binding) -> str:
        return binding.key_display or app.get_key_display(binding.with_key(binding.key.split(",")[0]))

    return "\n".join(f"{display(binding):>9}  {binding.tooltip}" for binding in bindings)
