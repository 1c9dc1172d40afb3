"""A process that plays episodes for a search. It ends with its parent, whatever its environment is doing."""

import os
import pickle
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

from memgp.tasks.registry import load_task_source


class Worker:
    """Its first order is (task files, the pickled task, a function). Each later one is that function's arguments."""

    def __init__(self) -> None:
        command = [sys.executable, "-c", f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as m; m.serve()"]
        self._process = subprocess.Popen(
            [*command, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C lets the generation end
        )
        self.close = weakref.finalize(self, _end, self._process)
        self.is_busy, self.asked_at = False, 0.0
        # Where in the environment it was when it was interrupted.
        self.stopped_at = ""

    def tell(self, order: object) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # `ask` reports a dead worker
            _send(self._process.stdin, order)

    def ask(self, order: object) -> Any:
        """The answer, or None if the worker has failed or was interrupted."""
        self.is_busy, self.asked_at = True, time.monotonic()
        try:
            self.tell(order)
            return self._answer()
        finally:
            self.is_busy = False

    def _answer(self) -> Any:
        assert self._process.stdout
        try:
            answer = pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.PickleError):
            return None
        if isinstance(answer, KeyboardInterrupt):
            self.stopped_at = str(answer)
            return None
        return answer

    def interrupt(self) -> None:
        with suppress(OSError, ValueError):  # Windows has no such signal
            self._process.send_signal(signal.SIGINT)


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError, ValueError):
        process.communicate()


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> None:
    """A worker's life. On any error it just ends: the parent then plays that share, and reports what it meets."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # an environment may print
    signal.signal(signal.SIGINT, signal.default_int_handler)
    orders: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_listen, args=(orders,), daemon=True).start()
    try:
        play: Callable[..., object]
        sources, packed_task, play = orders.get()
        for filename, source in sources.items():
            load_task_source(filename, source)
        world = pickle.loads(packed_task).open()
        while True:
            _send(answers, play(world, *orders.get()))
    except KeyboardInterrupt as stop:
        _send(answers, stop)
    finally:
        os._exit(0)


def _listen(orders: SimpleQueue[Any]) -> None:
    """The input closes when the parent ends in any way, and this thread notices even if a step never returns."""
    try:
        while True:
            orders.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)
