"""Dialogs: ask, choose, confirm, read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from textwrap import fill
from typing import Any, ClassVar, TypeVar
from weakref import WeakKeyDictionary

from textual import events, on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, ScrollableContainer, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Input, OptionList, Static

from memgp.tasks.options import Option

from ...errors import describe
from .fields import Fields, LineInput, help_for

T = TypeVar("T")
_BORDERS = 2
# A dialog's border, padding and scrollbar take these columns from its text.
_AROUND_TEXT, _LEAST_TEXT = 5, 30
# A dialog grows past its usual width only for a text that would not fit in it.
_USUAL_WIDTH, _USUAL_FIELD = 110, 90
# For each app, what was last entered, by a dialog's heading and a field's name.
_LAST_INPUT: WeakKeyDictionary[App[Any], dict[tuple[str, str], Any]] = WeakKeyDictionary()


class _FieldScroll(VerticalScroll, can_focus=False):
    def on_resize(self) -> None:
        self.call_after_refresh(self.follow_focus)

    def follow_focus(self) -> None:
        for field in self.query("Field"):
            if field.has_focus_within:
                self.scroll_to_region(field.virtual_region, animate=False, immediate=True)


class Dialog(ModalScreen[T | None]):
    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > VerticalGroup {
        width: 90%; max-width: 110; max-height: 100%; padding: 0 1; background: $surface;
        border: round $accent; border-title-style: bold; border-title-color: $text-accent;
        border-subtitle-color: $text-muted;
    }
    Dialog.roomy > VerticalGroup { max-width: 100%; }
    Dialog .prose { margin-bottom: 1; }
    Dialog #whole { margin-top: 1; max-height: 30vh; color: $text-muted; display: none; }
    Dialog #help { margin-top: 1; color: $text-muted; display: none; }
    Dialog #problem { color: $text-error; }
    Dialog HorizontalGroup { align-horizontal: right; }
    Dialog Button { margin-left: 2; min-width: 10; }
    Dialog VerticalScroll, Dialog OptionList { height: auto; max-height: 60vh; }
    Dialog #details { margin-bottom: 1; }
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

    def on_resize(self) -> None:
        self.call_after_refresh(self.fit)

    def fit(self) -> None:
        """The part that scrolls gives way, so that an error and the buttons are never pushed off the screen."""
        for elastic in self.query(".elastic"):
            others = sum(
                part.outer_size.height + part.styles.margin.height for part in elastic.siblings if part.display
            )
            elastic.styles.max_height = max(2, self.size.height - others - elastic.styles.margin.height - _BORDERS)

    def close(self, result: T | None) -> None:
        self.dismiss(result)

    @on(Button.Pressed, "#cancel")
    def action_cancel(self) -> None:
        self.close(None)

    def buttons(self, yes: str) -> HorizontalGroup:
        return HorizontalGroup(
            Button(yes, "primary", id="yes", compact=True), Button("Cancel", id="cancel", compact=True)
        )


class Ask(Dialog[T]):
    """Some fields. `use` turns their values into the result; while it raises, the dialog stays and says why.

    A choice or an empty field opens as it was last left, unless `values` has it.
    """

    AUTO_FOCUS = "Input, Select, Checkbox"

    def __init__(
        self,
        heading: str,
        prose: str,
        fields: Mapping[str, Option | str],
        use: Callable[..., T],
        values: Mapping[str, Any] | None = None,
        focus: str | None = None,
        empty_means: str = "",
    ) -> None:
        super().__init__(heading, prose)
        self._empty_means = empty_means
        rules = {name: Option(rule) if isinstance(rule, str) else rule for name, rule in fields.items()}
        self._rules, self._values, self._use, self._focus = rules, dict(values or {}), use, focus
        self.set_class(any(len(str(value)) > _USUAL_FIELD for value in self._values.values()), "roomy")

    def body(self) -> ComposeResult:
        self._last_input = _LAST_INPUT.setdefault(self.app, {})
        self._fields = Fields(self._rules, self._remembered() | self._values)
        yield _FieldScroll(self._fields, classes="elastic")
        yield Static(id="help", markup=False)
        yield Static(id="whole", markup=False)
        yield Static(id="problem", markup=False)
        yield self.buttons("OK")

    def _remembered(self) -> dict[str, Any]:
        remembered = {}
        for name, rule in self._rules.items():
            last = self._last_input.get((self._heading, name))
            starts_empty = not rule.choices and rule.default in ("", None)
            if last is not None and (starts_empty or last in rule.choices):
                remembered[name] = last
        return remembered

    def close(self, result: T | None) -> None:
        for name, field in self._fields.fields.items():
            self._last_input[self._heading, name] = field.control.value
        super().close(result)

    def on_mount(self) -> None:
        widest = max(map(len, self._rules), default=0)
        for label in self.query("Field > Label"):
            label.styles.width = max(13, widest + 1)
        if self._empty_means:
            for field in self.query(Input):
                field.placeholder = self._empty_means
        if self._focus in self._fields.fields:
            self._fields.fields[self._focus].control.focus(scroll_visible=False)

    @on(Input.Changed)
    @on(events.DescendantFocus)
    @on(events.Resize)
    def _after_a_change(self) -> None:
        self.call_after_refresh(self._explain_field)

    def _explain_field(self) -> None:
        """Below the fields, the help of the one in focus, and all of a text that is too long for it."""
        field = self.focused
        text = field.value if isinstance(field, LineInput) and field.overflows else ""
        for whole in self.query("#whole").results(Static):
            whole.update(text)
            whole.display = bool(text)
        for line in self.query("#help").results(Static):
            line.update(help_for(field))
            line.display = any(rule.help for rule in self._rules.values())
        for scroll in self.query(_FieldScroll):
            scroll.follow_focus()
        self.call_after_refresh(self.fit)

    @on(Input.Submitted)
    @on(Button.Pressed, "#yes")
    def submit(self) -> None:
        try:
            self.close(self._use(**self._fields.read()))
        except Exception as error:
            self.query_one("#problem", Static).update(f"✗ {describe(error)}")
            self.call_after_refresh(self.fit)


class Choose(Dialog[int]):
    def __init__(self, heading: str, prose: str, choices: Sequence[str]) -> None:
        super().__init__(heading, prose)
        self._choices = choices

    def body(self) -> ComposeResult:
        yield OptionList(*map(Content, self._choices), classes="elastic", compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close(event.option_index)


class Confirm(Dialog[bool]):
    AUTO_FOCUS = "#cancel"
    BINDINGS: ClassVar[list[BindingType]] = [("y", "yes", "Yes"), ("n", "cancel", "No")]
    HINT = "y: yes · n: no"

    def __init__(self, heading: str, prose: str = "", details: Sequence[str] = ()) -> None:
        """`details` are lines that scroll, however many they are."""
        super().__init__(heading, prose)
        self._details = details

    def body(self) -> ComposeResult:
        if self._details:
            yield VerticalScroll(
                Static("\n".join(self._details), markup=False), id="details", classes="elastic", can_focus=False
            )
        yield self.buttons(self._heading)

    def on_key(self, event: events.Key) -> None:
        lines = {"down": 1, "up": -1, "pagedown": 10, "pageup": -10}.get(event.key, 0)
        for details in self.query("#details"):
            details.scroll_relative(y=lines, animate=False)

    @on(Button.Pressed, "#yes")
    def action_yes(self) -> None:
        self.close(True)


class Reader(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("q,question_mark,enter", "cancel", "Close")]
    HINT = "arrows: scroll · escape: close"

    def __init__(self, heading: str, text: str) -> None:
        super().__init__(heading)
        self._text = text

    def body(self) -> ComposeResult:
        yield ScrollableContainer(Static(self._text, markup=False), id="text")


def text_width(app: App[Any]) -> int:
    """The columns that a dialog has for its text."""
    return max(_LEAST_TEXT, min(app.size.width * 9 // 10, _USUAL_WIDTH) - _AROUND_TEXT)


def key_table(app: App[Any], bindings: Iterable[Binding]) -> str:
    """A meaning that is too long for the dialog goes on below itself, and leaves the keys' column clear."""
    width = text_width(app)

    def display(binding: Binding) -> str:
        return binding.key_display or app.get_key_display(binding.with_key(binding.key.split(",")[0]))

    def entry(binding: Binding) -> str:
        sign = f"{display(binding):>9}  "
        return fill(binding.tooltip, width, initial_indent=sign, subsequent_indent=" " * len(sign))

    return "\n".join(map(entry, bindings))
