"""The app: five screens around one open champion."""

import asyncio
import gc
import signal
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.screen import Screen

from ..escapes import harmless
from .hangup import on_hangup
from .page import PAGES, Page, key
from .segments import SAFE_SEGMENTS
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

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [SAFE_SEGMENTS, *super().get_line_filters()]

    def run_to_end(self) -> int:
        self.run()
        for line in self._farewells:
            print(harmless(line))
        return self.return_code or 0

    async def on_mount(self) -> None:
        gc.set_threshold(50_000)  # by default, collections take a fifth of the time to read a large library
        if self._driver and not self._driver.is_headless and hasattr(signal, "SIGHUP"):
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, self.call_later, self.action_quit)
            on_hangup(partial(self._quit_unseen, asyncio.get_running_loop()))
        await self.switch_mode("step" if self.session else "train")

    def _quit_unseen(self, loop: asyncio.AbstractEventLoop) -> None:
        # Textual's writer dies with the terminal, and the app would wait for ever on its full queue.
        vars(self._driver)["write"] = lambda data: None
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
            keys = [*page.key_bindings(), *everywhere, key("ctrl+p", "", "The command palette, and themes")]
            self.push_screen(Reader(page.PAGE.capitalize(), f"{page.HELP}\n\n{key_table(self, keys)}"))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, Page):
            for binding in screen.key_bindings():
                yield SystemCommand(
                    binding.tooltip, f"Key: {self.get_key_display(binding)}", partial(screen.run_action, binding.action)
                )
            for name in PAGES:
                yield SystemCommand(f"Go to {name.capitalize()}", "", partial(self.action_go, name))
        yield from (command for command in super().get_system_commands(screen) if command.title in ("Theme", "Quit"))
