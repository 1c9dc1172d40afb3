"""The palette's entries for champions and tasks."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Protocol, cast

from textual.command import Hit, Hits, Provider
from textual.content import Content

from memgp.champions import Library

from .background import in_thread
from .train.kinds import listed_kinds

_MOST_HITS = 50


class _Opener(Protocol):
    """What the palette needs of the app."""

    library: Library

    def open_named(self, name: str) -> None: ...

    def choose_task(self, name: str) -> None: ...


class ByName(Provider):
    async def startup(self) -> None:
        self._memgp = cast(_Opener, self.app)
        # Not awaited here: each key cancels the last search, and with it a start-up that has not ended.
        self._entries = asyncio.ensure_future(in_thread(self._memgp.library.entries))

    async def search(self, query: str) -> Hits:
        if self.screen.is_modal:  # a dialog is waiting for its answer
            return
        champions = [entry.name for entry in await asyncio.shield(self._entries)]
        for hit in _hits(query, "Open", champions, "A champion", self._memgp.open_named):
            yield hit
        for hit in _hits(query, "Train", listed_kinds(), "A task", self._memgp.choose_task):
            yield hit


def _hits(query: str, verb: str, names: Iterable[str], help: str, act: Callable[[str], object]) -> Iterator[Hit]:
    """The names that hold every word, those that the words fill best first."""
    words = query.casefold().split()
    found = [name for name in names if all(word in f"{verb} {name}".casefold() for word in words)]
    for name in sorted(found, key=len)[:_MOST_HITS]:
        # Above the commands, whose letters need only come in order.
        score = 1000 + len(query) / len(name)
        yield Hit(score, Content(f"{verb} {name}"), partial(act, name), f"{verb} {name}", help)
