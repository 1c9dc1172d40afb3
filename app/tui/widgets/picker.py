"""The one way to name a file without typing its path: completion in a field, and a list to pick from."""

import os
from pathlib import Path
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.content import Content
from textual.screen import ModalScreen
from textual.suggester import Suggester
from textual.widgets import Input, OptionList, Static

_MOST_LISTED, _PARENT = 500, f"..{os.sep}"


def completions(typed: str) -> list[str]:
    """The paths that begin so, whatever their letter case. Folders come first, and end in a separator."""
    folder, start = os.path.split(typed)
    try:
        with os.scandir(Path(os.path.expanduser(folder) or ".")) as entries:
            fitting = [each for each in entries if each.name.casefold().startswith(start.casefold())]
            names = [each.name + os.sep * each.is_dir() for each in fitting if start or each.name[0] != "."]
    except (OSError, ValueError):
        return []
    names.sort(key=lambda name: (not name.endswith(os.sep), name.casefold()))
    return [os.path.join(folder, name) for name in names]


class PathSuggester(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)

    async def get_suggestion(self, value: str) -> str | None:
        return next((path for path in completions(value) if path.startswith(value)), None)


class Picker(ModalScreen[str | None]):
    """It closes with a path, which need not exist."""

    DEFAULT_CSS = """
    Picker { align: center middle; }
    Picker > VerticalGroup {
        width: 80%; max-width: 100; padding: 0 1; background: $surface; border: round $accent;
        border-title-style: bold; border-title-color: $text-accent; border-subtitle-color: $text-muted;
    }
    Picker Input { background: $foreground 10%; }
    Picker OptionList { height: 55vh; margin-top: 1; }
    Picker Static { color: $text-muted; text-wrap: nowrap; text-overflow: ellipsis; }
    """
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
        Binding("tab", "complete", priority=True),
    ]

    def __init__(self, heading: str, typed: str = "") -> None:
        super().__init__()
        self._heading, self._paths = heading, list[str]()
        self._field = Input(typed, compact=True, select_on_focus=False)
        self._list = OptionList(compact=True)
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with VerticalGroup() as box:
            box.border_title = Content(self._heading)
            box.border_subtitle = "↓ ↑: choose · tab: complete · enter: take · escape: cancel"
            yield Static(f"In {Path.cwd()}", markup=False)
            yield self._field
            yield self._list

    def on_mount(self) -> None:
        self._list_completions()

    @on(Input.Changed)
    def _list_completions(self) -> None:
        typed = self._field.value
        folder, start = os.path.split(typed)
        self._paths = completions(typed)[:_MOST_LISTED] + ([] if start else [os.path.join(folder, _PARENT)])
        self._list.set_options(Content(path[len(folder) :].lstrip(os.sep)) for path in self._paths)
        self._list.highlighted = 0 if self._paths else None

    def action_move(self, way: int) -> None:
        if self._paths:
            self._list.highlighted = ((self._list.highlighted or 0) + way) % len(self._paths)

    def action_complete(self) -> None:
        """As far as all that fit agree, or else to the marked one."""
        shared = os.path.commonprefix(self._paths)  # noqa: RUF071 (letter by letter is meant)
        if self._paths:
            self._type(shared if len(shared) > len(self._field.value) else self._paths[self._list.highlighted or 0])

    def _type(self, path: str) -> None:
        self._field.value, self._field.cursor_position = path, len(path)
        self._list_completions()

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def _take(self) -> None:
        path = self._paths[self._list.highlighted or 0] if self._paths else self._field.value
        if path.endswith(os.sep) and self._paths:
            folder = os.path.normpath(path)
            self._type("" if folder == "." else os.path.join(folder, ""))
        else:
            self.dismiss(path)
