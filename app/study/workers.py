"""The processes in which one machine does runs."""

import queue
import threading
from typing import Any

from memgp.tasks import InputError

from ..worker import Worker, WorkerDied
from .job import run_once

# The champion file's text, or else what went wrong.
Outcome = tuple[str | None, str | None]


class Workers:
    """Worker processes, started as threads ask for them. A run that kills one gets one more try."""

    def __init__(self) -> None:
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        self._all: list[Worker] = []
        self._lock, self._closed = threading.Lock(), False

    def attempt(self, request: Any, sources: dict[str, str], tries: int = 2) -> Outcome:
        with self._lock:
            if self._closed:
                return None, "the study was stopped."
            if self._idle.empty():
                self._all.append(Worker())
                self._idle.put(self._all[-1])
            worker = self._idle.get()
        try:
            (text,) = worker.run(run_once, request, sources)
            outcome: Outcome = text, None
        except WorkerDied as error:
            worker.close()
            return self.attempt(request, sources, tries - 1) if tries > 1 else (None, str(error))
        except InputError as error:
            outcome = None, str(error)
        self._idle.put(worker)
        return outcome

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._all:
                worker.close()
