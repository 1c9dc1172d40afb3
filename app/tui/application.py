"""The app: five screens around one open champion."""

import asyncio
import gc
import os
import signal
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, ClassVar

from textual import events
from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.filter import LineFilter
from textual.screen import Screen

from memgp.champions.champion import read_champion

from ..escapes import harmless
from .background import job
from .hangup import on_hangup, silent_after_hangup
from .page import PAGES, Page, key
from .palette import ByName
from .preferences import read_preferences, remember
from .segments import SAFE_SEGMENTS
from .type_ahead import TypeAhead, takes_turns
from .widgets.dialogs import Reader, key_table
from .workspace import Workspace


# A page's module is loaded when the page is first shown.
def _train() -> Page:
    from .train.screen import TrainPage

    return TrainPage()


def _champions() -> Page:
    from .champions.screen import ChampionsPage

    return ChampionsPage()


def _inspect() -> Page:
    from .inspect.screen import InspectPage

    return InspectPage()


def _step() -> Page:
    from .step.screen import StepPage

    return StepPage()


def _studies() -> Page:
    from .studies.screen import StudiesPage

    return StudiesPage()


class MemgpApp(Workspace):
    TITLE = "memgp"
    MODES: ClassVar = {
        "train": _train,
        "champions": _champions,
        "inspect": _inspect,
        "step": _step,
        "studies": _studies,
    }
    COMMANDS = Workspace.COMMANDS | {ByName}
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]  # noqa: RUF012
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    CSS = "* { scrollbar-size: 1 1; } Footer { scrollbar-size: 0 0; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            key(f"{n},f{n}", f"go({name!r})", f"Go to {name.capitalize()}", display=f"{n} F{n}")
            for n, name in enumerate(PAGES, 1)
        ),
        key("question_mark", "help", "Show the keys of this screen", "help"),
        key("q", "quit", "Quit; a run in progress and unsaved edits are kept", "quit"),
        Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True),
    ]

    @cached_property
    def type_ahead(self) -> TypeAhead:
        return TypeAhead(self, super().on_event)

    async def on_event(self, event: events.Event) -> None:
        if takes_turns(event):
            await self.type_ahead.take(event)
        else:
            await super().on_event(event)

    def get_driver_class(self) -> type[Driver]:
        return silent_after_hangup(super().get_driver_class())

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [SAFE_SEGMENTS, *super().get_line_filters()]

    def run_to_end(self) -> int:
        self.run()
        for line in self._farewells:
            print(harmless(line))
        return self.return_code or 0

    async def on_mount(self) -> None:
        gc.set_threshold(50_000)  # by default, collections take a fifth of the time to read a large library
        if not self.is_headless and hasattr(signal, "SIGHUP"):
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, self.call_later, self.action_quit)
            on_hangup(partial(self._quit_unseen, asyncio.get_running_loop()))
        self._keep_theme()
        await self.switch_mode("step" if self.session else "train")
        self.type_ahead.hold()

    def _keep_theme(self) -> None:
        remembered = read_preferences(self.library.folder).theme
        if remembered in self.available_themes and not os.environ.get("TEXTUAL_THEME"):
            self.theme = remembered
        self.watch(self, "theme", lambda theme: remember(self.library.folder, theme=theme), init=False)

    @job
    async def open_named(self, name: str) -> None:
        page = "step" if self.current_mode == "step" else "inspect"
        await self.open(read_champion(self.library.path(name)), page)
        self.screen.post_message(events.ScreenResume())  # the page may have been showing another champion

    @job
    async def choose_task(self, name: str) -> None:
        from .train.form import TrainForm

        await self.action_go("train")
        self.screen.query_one(TrainForm).choose_task(name)

    def _quit_unseen(self, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # the app has ended already
            loop.call_soon_threadsafe(self.call_later, self.action_quit)

    async def action_quit(self) -> None:
        self._farewells.clear()
        self.keep_edits()
        while self.before_quitting:
            await self.before_quitting.pop()()
        self.exit()

    def action_help(self) -> None:
        if isinstance(page := self.screen, Page):
            everywhere = [binding for binding in self.BINDINGS if isinstance(binding, Binding) and binding.tooltip]
            palette = key("ctrl+p", "", "The palette: commands, champions and tasks by name, and themes")
            keys = [*page.key_bindings(), *everywhere, palette]
            self.push_screen(Reader(page.PAGE.capitalize(), f"{page.HELP}\n\n{key_table(self, keys)}"))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, Page):
            for binding in screen.key_bindings():
                if screen.check_action(binding.action.partition("(")[0], ()):
                    run = partial(screen.run_action, binding.action)
                    yield SystemCommand(binding.tooltip, f"Key: {self.get_key_display(binding)}", run)
            for name in PAGES:
                yield SystemCommand(f"Go to {name.capitalize()}", "", partial(self.action_go, name))
        yield from (command for command in super().get_system_commands(screen) if command.title in ("Theme", "Quit"))
