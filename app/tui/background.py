"""Keeping the keys responsive: slow work in threads, and errors as notices."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from textual.dom import DOMNode
from textual.worker import Worker

from ..errors import describe

T = TypeVar("T")
Node = TypeVar("Node", bound=DOMNode)
P = ParamSpec("P")
_AWAITED = "awaited"


async def in_thread(function: Callable[..., T], *args: Any) -> T:
    """A daemon thread, unlike Textual's own, does not hold up quitting."""
    loop = asyncio.get_running_loop()
    future: asyncio.Future[T] = loop.create_future()

    def work() -> None:
        try:
            settle = partial(future.set_result, function(*args))
        except Exception as error:
            settle = partial(future.set_exception, error)
        with suppress(RuntimeError):  # the app has ended
            loop.call_soon_threadsafe(lambda: future.done() or settle())

    threading.Thread(target=work, daemon=True).start()
    return await future


def job(method: Callable[Concatenate[Node, P], Awaitable[None]]) -> Callable[Concatenate[Node, P], None]:
    """Run an async method as a worker. A new call replaces a running one, and an error becomes a notice."""
    return _as_worker(method, name="")


def awaited_job(method: Callable[Concatenate[Node, P], Awaitable[None]]) -> Callable[Concatenate[Node, P], None]:
    """A page's short job that decides what the next keys mean. They wait until it ends or opens another screen."""
    return _as_worker(method, name=_AWAITED)


def is_awaited(worker: Worker[Any]) -> bool:
    return worker.name == _AWAITED


def _as_worker(
    method: Callable[Concatenate[Node, P], Awaitable[None]], name: str
) -> Callable[Concatenate[Node, P], None]:
    @wraps(method)
    def start(self: Node, /, *args: P.args, **kwargs: P.kwargs) -> None:
        async def guarded() -> None:
            try:
                await method(self, *args, **kwargs)
            except Exception as error:
                # While the app closes, a job may find its widgets gone, and no notice would be seen.
                if self.app.is_running:
                    self.app.notify(describe(error), severity="error", markup=False, timeout=8)

        self.run_worker(guarded, name, group=method.__name__, exclusive=True)  # type: ignore[arg-type]

    return start
