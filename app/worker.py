"""Work in a child process, which speaks JSON lines and ends the moment that its parent does.

Training needs a process of its own: DEAP and neat-python draw from the global `random`, as the screen does.
"""

import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any

from memgp.tasks import InputError
from memgp.tasks.registry import load_task_source, loaded_sources

from .collector import collect_less
from .errors import describe

Inbox = queue.SimpleQueue[Any]
Job = Callable[[Any, Inbox], Iterator[Any]]


class WorkerDied(InputError):
    pass


class Worker:
    def __init__(self, all_cores: bool = False) -> None:
        """A worker keeps to one core, as a study runs many. With `all_cores`, only the user's own limit holds."""
        limits = {"OPENBLAS_NUM_THREADS": "1"}
        if not all_cores:
            limits["OMP_NUM_THREADS"] = "1"
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env=os.environ | limits,
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )

    @property
    def pid(self) -> int:
        return self._process.pid

    def run(self, job: Job, request: Any, sources: dict[str, str] | None = None) -> Iterator[Any]:
        """What the job yields in the child. `sources` are the user's task files, by default those loaded here."""
        sources = loaded_sources() if sources is None else sources
        self.send({"module": job.__module__, "job": job.__name__, "request": request, "sources": sources})
        assert self._process.stdout
        while (line := self._process.stdout.readline()).endswith("\n"):
            kind, content = json.loads(line)
            if kind == "error":
                raise InputError(content)
            if kind == "done":
                return
            yield content
        raise WorkerDied(f"the worker process was killed or crashed (status {self._process.wait()}).")

    def send(self, message: Any) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # `run` reports a dead worker
            print(json.dumps(message), file=self._process.stdin, flush=True)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()


def serve() -> None:
    """The child's side."""
    collect_less()
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # what a user's task prints must not reach the pipe
    inbox = Inbox()

    def listen() -> None:
        try:
            for line in sys.stdin:
                inbox.put(json.loads(line))
        finally:
            os._exit(0)

    def reply(kind: str, content: Any = None) -> None:
        print(json.dumps([kind, content]), file=replies, flush=True)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        order = inbox.get()
        if not isinstance(order, dict):
            continue  # a word for a job that has ended
        try:
            for filename, source in order["sources"].items() - loaded_sources().items():
                load_task_source(filename, source)
            for content in getattr(import_module(order["module"]), order["job"])(order["request"], inbox):
                reply("item", content)
            reply("done")
        except Exception as error:
            reply("error", describe(error))
