"""A form's rows, made from the rules of options, and checked by those same rules."""

from collections.abc import Mapping
from typing import Any, ClassVar

from rich.segment import Segment
from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalGroup
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Checkbox, Input, Label, Select

from memgp.engine import Settings
from memgp.tasks import InputError
from memgp.tasks.options import Option

from .picker import PathSuggester, Picker, completions

# By a setting's help. Their own names would read as the buttons Stop and Start.
_LABELS = {
    Settings.rules()[name].help: label
    for name, label in (("stop", "until solved"), ("start", "from"), ("tuning", "set"))
}


class _Tick(Checkbox):
    """Textual's own shows on and off by colour alone."""

    def watch_value(self) -> None:
        self.BUTTON_INNER, self.label = ("✓", "yes") if self.value else (" ", "no")
        super().watch_value()

    def on_mount(self) -> None:
        self.watch_value()


class LineInput(Input):
    """Text that is longer than the field scrolls, and a `…` marks each end that is out of sight."""

    def on_mount(self) -> None:
        self.styles.scrollbar_size_horizontal = 0  # a scrollbar would cover the only line

    @property
    def overflows(self) -> bool:
        return bool(self.value) and self.content_width > self.size.width > 0

    def render_line(self, y: int) -> Strip:
        line, width = super().render_line(y), self.size.width
        if not self.overflows:
            return line
        dots, first = Strip([Segment("…", self.rich_style)]), self.scroll_offset.x
        cursor = self.cursor_screen_offset.x - self.content_region.x if self.has_focus else None
        if first and cursor != 0:
            line = Strip.join([dots, line.crop(1, width)])
        if first + width < self.content_width - 1 and cursor != width - 1:
            line = Strip.join([line.crop(0, width - 1), dots])
        return line


class PathInput(LineInput):
    """The right arrow takes the completion that it offers, and the down arrow opens the picker."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "pick", "Pick a file", show=False)]

    def on_mount(self) -> None:
        self.suggester = PathSuggester()

    def action_pick(self) -> None:
        def take(path: str | None) -> None:
            if path is not None:
                self.value, self.cursor_position = path, len(path)

        self.app.push_screen(Picker("Pick a file", self.value if completions(self.value) else ""), take)


def path_option(default: str = "", help: str = "") -> Option:
    return Option(default, help, is_file=True)


class Field(Horizontal):
    DEFAULT_CSS = """
    Field { height: 1; }
    Field > Label { width: 13; color: $text-muted; }
    Field.current > Label { color: $text; text-style: bold; }
    Field > Input, Field > Select { width: 1fr; }
    Field > Checkbox { background: transparent; }
    Field.wrong > Label { color: $text-error; text-style: bold reverse; }
    """

    def __init__(self, name: str, rule: Option, value: Any, placeholder: str = "") -> None:
        super().__init__(name=name)
        self.key, self.rule = name, rule
        self.control: Checkbox | Select[str] | Input
        if isinstance(rule.default, bool):
            self.control = _Tick("", bool(value), compact=True)
        elif rule.choices:
            self.control = Select([(Text(c), c) for c in rule.choices], value=value, allow_blank=False, compact=True)
        elif rule.is_file:
            self.control = PathInput("" if value is None else str(value), "↓ picks a file", compact=True)
        else:
            self.control = LineInput("" if value is None else str(value), placeholder, compact=True)
        self.control.tooltip = Content(rule.help) if rule.help else None

    def compose(self) -> ComposeResult:
        yield Label(_LABELS.get(self.rule.help, self.key.replace("_", " ")), markup=False)
        yield self.control

    @on(events.DescendantFocus)
    @on(events.DescendantBlur)
    def _follow_focus(self) -> None:
        """`:focus-within` would leave the label of a dialog's first field bold."""
        self.set_class(self.has_focus_within, "current")

    def read(self) -> Any:
        """The checked value. An option with no default may be left empty."""
        value = self.control.value
        self.remove_class("wrong")
        try:
            if self.rule.default is None and not str(value).strip():
                return None
            return self.rule.read_given(self.key, value)
        except InputError:
            self.add_class("wrong")
            raise


class Fields(VerticalGroup):
    def __init__(
        self, rules: Mapping[str, Option], values: Mapping[str, Any] | None = None, id: str | None = None
    ) -> None:
        given = values or {}
        self.fields = {
            name: Field(name, rule, given.get(name, rule.default), "default" if rule.default is None else "")
            for name, rule in rules.items()
        }
        super().__init__(*self.fields.values(), id=id)

    def read(self) -> dict[str, Any]:
        return {name: field.read() for name, field in self.fields.items() if field.display}


def help_for(widget: Widget | None) -> str:
    """The help of the field that this widget is in."""
    return next((node.rule.help for node in (widget.ancestors if widget else ()) if isinstance(node, Field)), "")
