"""Keys that come in one burst, as over a slow link, act as if they were typed one by one.

Textual hands a key to the widget that has the focus when the key comes, while an earlier key may still be on its way
to open a dialog or move the focus. So each key waits here until the one before it has had its effect.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any
from weakref import WeakSet

from textual import events
from textual.app import App
from textual.command import CommandPalette
from textual.dom import DOMNode
from textual.widget import Widget
from textual.widgets import Input
from textual.worker import Worker

from .background import is_awaited

# A job that takes longer goes on in the background, and holds up no more keys.
PATIENCE_SECONDS = 3
_POLL_SECONDS = 0.001
_IN_TURN = (events.Key, events.Paste, events.MouseDown, events.MouseUp)


def takes_turns(event: events.Event) -> bool:
    """Whether the event comes from the keyboard or a mouse button, and no widget has seen it yet."""
    return isinstance(event, _IN_TURN) and not event.is_forwarded


class TypeAhead:
    def __init__(self, app: App[Any], deliver: Callable[[events.Event], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._waiting: deque[events.Event] = deque()
        self._overdue: WeakSet[Worker[Any]] = WeakSet()
        self.is_holding = False

    async def take(self, event: events.Event) -> None:
        if self.is_holding:
            self._waiting.append(event)
        else:
            self.hold(event)
            await self._deliver(event)

    def hold(self, cause: events.Event | None = None) -> None:
        """Keep what comes from now on, until the app has settled."""
        self.is_holding = True
        self._app.run_worker(self._let_through_in_turn(cause, self._place()), group="type-ahead")

    async def _let_through_in_turn(self, event: events.Event | None, place: object) -> None:
        while True:
            if not await _in_time(self._settle(event, place)):
                self._overdue.update(self._awaited_jobs())
                await _in_time(self._settle(event, place))
            if not self._waiting:
                break
            event, place = self._waiting.popleft(), self._place()
            self._app.call_later(self._deliver, event)
        self.is_holding = False

    def _place(self) -> object:
        """Where a key would go now."""
        return [(screen, screen.focused) for screen in self._app.screen_stack]

    async def _settle(self, event: events.Event | None, place: object) -> None:
        await self._finish_work()
        # Some widgets take the focus only once they are drawn.
        while not (self._place() == place and self._goes_on_typing(event)):
            place = self._place()
            await self._next_frame()
            await self._finish_work()
            if self._place() == place:
                return

    def _goes_on_typing(self, last: events.Event | None) -> bool:
        """Text, and a key that is held down, would lag if each letter waited to be drawn."""
        coming = self._waiting[0] if self._waiting else None
        if not (isinstance(last, events.Key) and isinstance(coming, events.Key)):
            return False
        return coming.key == last.key or (last.is_printable and isinstance(self._app.focused, Input))

    async def _finish_work(self) -> None:
        """Wait until no message is left, and none is being handled between the focus and the app."""
        while True:
            await _until(self._is_quiet)
            await _catch_up((self._app.focused or self._app.screen).ancestors_with_self)
            if self._is_quiet():
                return

    def _is_quiet(self) -> bool:
        if self._awaited_jobs() or self._app.message_queue_size or not self._app.screen_stack:
            return False
        widgets = self._app.screen.walk_children(Widget, with_self=True)
        return all(widget.is_mounted and not (widget.is_running and widget.message_queue_size) for widget in widgets)

    def _awaited_jobs(self) -> list[Worker[Any]]:
        """A job whose dialog is open does not count: it waits for keys itself."""
        in_front = self._app.screen_stack[-1:]
        jobs = [job for job in self._app.workers if job.node in in_front and not job.is_finished]
        return [job for job in jobs if job not in self._overdue and (is_awaited(job) or self._needs_the_hits(job))]

    def _needs_the_hits(self, job: Worker[Any]) -> bool:
        """In the palette a letter starts a new search, and any other key acts on what was found."""
        is_letter = bool(self._waiting) and isinstance(key := self._waiting[0], events.Key) and key.is_printable
        return isinstance(job.node, CommandPalette) and not is_letter

    async def _next_frame(self) -> None:
        screen, drawn = self._app.screen, asyncio.Event()
        screen.call_after_refresh(drawn.set)
        await _until(lambda: drawn.is_set() or not screen.is_active)


async def _in_time(work: Awaitable[None]) -> bool:
    try:
        await asyncio.wait_for(work, PATIENCE_SECONDS)
    except TimeoutError:
        return False
    return True


async def _catch_up(nodes: list[DOMNode]) -> None:
    """Wait until each has handled the messages that it has now, or has closed."""
    behind = set(nodes)
    for node in nodes:
        node.call_later(lambda done: behind.discard(done), node)
    await _until(lambda: not any(node.is_running for node in behind))


async def _until(condition: Callable[[], bool]) -> None:
    while not condition():
        await asyncio.sleep(_POLL_SECONDS)
