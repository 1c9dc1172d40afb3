"""The app: five screens around one open champion."""

import asyncio
import gc
import signal
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.screen import Screen

from memgp.champions import Champion, Library, Verdict, load, verify
from memgp.engine.runtime.execution import must_compile
from memgp.tasks import Episode, InputError

from ..escapes import harmless
from ..words import COMPILING
from .background import in_thread
from .hangup import on_hangup
from .page import PAGES, Page, key
from .segments import SAFE_SEGMENTS
from .step.session import Session
from .widgets.dialogs import Reader, key_table


def _page(name: str) -> Callable[[], Screen[Any]]:
    """A screen's module is loaded when the screen is first shown."""
    return lambda: getattr(import_module(f".{name}.screen", __package__), f"{name.capitalize()}Page")()


class MemgpApp(App[None]):
    TITLE = "memgp"
    MODES: ClassVar = {name: _page(name) for name in PAGES}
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

    def __init__(self, champion: Champion | None = None, seed: int = 0, episode: Episode | None = None) -> None:
        super().__init__()
        self.library = Library()
        self.session = Session(champion, seed, episode) if champion else None
        self._executor: asyncio.Future[None] | None = None
        # Screens with work in progress put here what must be done before the app ends.
        self.before_quitting: list[Callable[[], Any]] = []
        self._farewells: list[str] = []
        self._verdict: tuple[Champion, asyncio.Future[Verdict]] | None = None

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

    def executor(self) -> asyncio.Future[None]:
        """Done once the executor is loaded. That slows the screen for a second, so it starts on the first call."""
        self._executor = self._executor or asyncio.ensure_future(self._load_executor())
        return self._executor if self._executor.done() else asyncio.shield(self._executor)

    async def _load_executor(self) -> None:
        if await in_thread(must_compile):
            self.notify(COMPILING, timeout=15)
        await in_thread(lambda: load("thesis-4.5").trace().line_values(0))

    async def action_go(self, page: str) -> None:
        if isinstance(self.screen, Page) and page != self.current_mode:
            self.clear_notifications()
            await self.switch_mode(page)

    async def open(self, champion: Champion, page: str = "inspect") -> None:
        self.keep_edits()
        self.session = Session(champion)
        await self.action_go(page)

    async def verdict(self, champion: Champion) -> Verdict:
        """The verdict of the open champion, worked out once for all screens."""
        if not self._verdict or self._verdict[0] is not champion:
            self._verdict = champion, asyncio.ensure_future(in_thread(verify, champion))
        return await asyncio.shield(self._verdict[1])

    def keep_edits(self) -> None:
        if self.session and self.session.unsaved:
            try:
                self.announce(f"Your edits are saved as {self.session.save(self.library).stem}.")
            except InputError as error:
                self.announce(
                    f"Your edits could not be saved: {error} They were: {self.session.champion.agent.to_data()}"
                )

    def announce(self, message: str) -> None:
        """A notice that is printed again after the app ends, in case it went unseen."""
        self.notify(message, markup=False)
        self._farewells.append(message)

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
