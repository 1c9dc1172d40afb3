"""Noticing that the terminal has closed. SIGHUP does not always come: `make`, for one, keeps it to itself."""

import os
import select
import threading
from collections.abc import Callable


def on_hangup(react: Callable[[], object]) -> None:
    """Call `react`, in another thread, once the terminal is gone. From then on, output goes nowhere."""

    def watch() -> None:
        poll = select.poll()
        poll.register(0, select.POLLHUP)
        if poll.poll()[0][1] & select.POLLHUP:
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            react()

    threading.Thread(target=watch, daemon=True).start()
