"""What the pages share: the library, the open champion and its verdict, the executor, and notices."""

import asyncio
from collections.abc import Callable
from typing import Any

from textual.app import App

from memgp.champions import Champion, Library, Verdict, load, verify
from memgp.champions.success import stored_success
from memgp.engine import Score
from memgp.engine.runtime.execution import must_compile
from memgp.engine.search.method import method_of
from memgp.tasks import Episode, InputError

from ..words import COMPILING
from .background import in_thread
from .step.session import Session


class Workspace(App[None]):
    """The app as a page sees it. It knows no page; `MemgpApp` adds them."""

    def __init__(
        self,
        champion: Champion | None = None,
        seed: int = 0,
        episode: Episode | None = None,
        viewed_as: Champion | None = None,
        step: int = 0,
    ) -> None:
        """`viewed_as` is the champion with other options, which are not saved with it."""
        super().__init__()
        self.library = Library()
        self.session = Session(champion, seed, episode, viewed_as, step) if champion else None
        self._executors: dict[bool, asyncio.Future[None]] = {}
        # Screens with work in progress put here what must be done before the app ends.
        self.before_quitting: list[Callable[[], Any]] = []
        self._farewells: list[str] = []
        self._verdict: tuple[Champion, asyncio.Future[Verdict]] | None = None
        self._successes: dict[tuple[type, str], asyncio.Future[Score]] = {}

    def executor(self, champion: Champion | None = None) -> asyncio.Future[None]:
        """Done once the executor of that champion, or else of the open one, is loaded.

        That slows the screen for a second, so it starts on the first call.
        """
        champion = champion or (self.session.champion if self.session else None)
        chosen = champion is not None and method_of(champion.agent).chooses_memory
        if chosen not in self._executors:
            self._executors[chosen] = asyncio.ensure_future(self._load_executor(chosen))
        loading = self._executors[chosen]
        return loading if loading.done() else asyncio.shield(loading)

    async def _load_executor(self, chosen: bool) -> None:
        if await in_thread(must_compile, chosen):
            self.notify(COMPILING, timeout=15)
        await in_thread(lambda: load("reverse-stack" if chosen else "thesis-4.5").test(1))

    async def action_go(self, page: str) -> None:
        if not self.screen.is_modal and page != self.current_mode:
            self.clear_notifications()
            await self.switch_mode(page)

    async def open(self, champion: Champion, page: str = "inspect") -> None:
        await self.open_session(Session(champion), page)

    async def open_session(self, session: Session, page: str) -> None:
        self.keep_edits()
        self.session = session
        await self.action_go(page)

    async def verdict(self, champion: Champion) -> Verdict:
        """The verdict of the open champion, worked out once for all screens."""
        if not self._verdict or self._verdict[0] is not champion:
            self._verdict = champion, asyncio.ensure_future(in_thread(verify, champion))
        return await asyncio.shield(self._verdict[1])

    async def success(self, champion: Champion) -> Score:
        """The champion's one success figure: from its file, or else worked out once for all screens."""
        if stored := stored_success(champion):
            return stored
        identity = type(champion.task), champion._digest
        if identity not in self._successes:
            self._successes[identity] = asyncio.ensure_future(self._test(champion))
        return await asyncio.shield(self._successes[identity])

    async def _test(self, champion: Champion) -> Score:
        await self.executor(champion)
        return await in_thread(champion.test)

    def keep_edits(self) -> None:
        if self.session and self.session.unsaved:
            what = (
                "The simplified champion is" if self.session.champion.name.endswith("-simplified") else "Your edits are"
            )
            try:
                self.announce(f"{what} saved as {self.session.save(self.library).stem}.")
            except InputError as error:
                self.announce(
                    f"Your edits could not be saved: {error} They were: {self.session.champion.agent.to_data()}"
                )

    def announce(self, message: str) -> None:
        """A notice that is printed again after the app ends, in case it went unseen."""
        self.notify(message, markup=False)
        self._farewells.append(message)
