"""Noticing that the terminal has closed. SIGHUP does not always come: `make`, for one, keeps it to itself."""

import os
import select
import threading
from collections.abc import Callable

from textual.driver import Driver

_hung_up = threading.Event()


def on_hangup(react: Callable[[], object]) -> None:
    """Call `react`, in another thread, once the terminal is gone. From then on, output goes nowhere."""

    def watch() -> None:
        poll = select.poll()
        poll.register(0, select.POLLHUP)
        if poll.poll()[0][1] & select.POLLHUP:
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            _hung_up.set()
            react()

    threading.Thread(target=watch, daemon=True).start()


def silent_after_hangup(driver: type[Driver]) -> type[Driver]:
    """Textual's writer dies with the terminal, and the app would wait for ever on its full queue."""

    class SilentAfterHangup(driver):  # type: ignore[misc, valid-type]
        def write(self, data: str) -> None:
            if not _hung_up.is_set():
                super().write(data)

    return SilentAfterHangup
