"""Doing a study's runs: in local processes, or through Dask with no shared disk."""

import os
import queue
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from dataclasses import asdict
from typing import Any

from memgp.tasks import InputError
from memgp.tasks.options import Option
from memgp.tasks.registry import loaded_sources

from ..worker import Worker, WorkerDied
from .folder import Study
from .job import run_once
from .plan import Cell

JOBS = Option(1, "Runs at a time", 1, 1024)
_CONNECT_SECONDS = 10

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


# On a Dask worker too, each run has a process to itself, so that no other thread draws from its `random`.
_on_this_node = Workers()


def _attempt_on_node(request: Any, sources: dict[str, str]) -> Outcome:
    return _on_this_node.attempt(request, sources)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runner:
    """Iterate for each run as it ends, by then on disk. `stop` may be called from another thread."""

    def __init__(
        self, study: Study, runs: Sequence[tuple[Cell, int]], jobs: int | None = None, scheduler: str | None = None
    ) -> None:
        self._study, self._runs, self._scheduler = study, runs, scheduler
        self._jobs = cores() if jobs is None else JOBS.read("jobs", jobs)
        self._workers, self._stopped = Workers(), False

    def __iter__(self) -> Iterator[tuple[Cell, int, str | None]]:
        study = self._study
        study.write_runs()
        requests = [{"cell": asdict(cell) | {"seeds": [seed]}, "seed": seed} for cell, seed in self._runs]
        outcomes = self._on_cluster(requests) if self._scheduler else self._locally(requests)
        with closing(outcomes):
            for index, (text, error) in outcomes:
                if self._stopped:
                    break
                cell, seed = self._runs[index]
                if text:
                    study.add(cell, seed, text)
                else:
                    study.errors = study.errors | {(cell.name, seed): str(error)}
                yield cell, seed, error
        study.write_runs()

    def stop(self) -> None:
        self._stopped = True
        self._workers.close()

    def _locally(self, requests: list[Any]) -> Any:
        threads = ThreadPoolExecutor(self._jobs)
        try:
            futures = {
                threads.submit(self._workers.attempt, request, loaded_sources()): at
                for at, request in enumerate(requests)
            }
            for future in as_completed(futures):
                yield futures.pop(future), future.result()
        finally:
            self._workers.close()
            threads.shutdown(cancel_futures=True)

    def _on_cluster(self, requests: list[Any]) -> Any:
        try:
            import distributed
        except ImportError:
            raise InputError("--scheduler needs Dask. Install memgp with its extra: pip install '.[cluster]'") from None
        try:
            client = distributed.Client(self._scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError):
            raise InputError(
                f"no Dask scheduler answers at {self._scheduler}. Start one with `dask scheduler`."
            ) from None
        try:
            futures = client.map(_attempt_on_node, requests, sources=loaded_sources(), pure=False)
            positions = {future.key: at for at, future in enumerate(futures)}
            for future in distributed.as_completed(futures, loop=client.loop):  # type: ignore[no-untyped-call]
                try:
                    outcome = future.result()
                except BaseException as error:
                    if isinstance(error, KeyboardInterrupt):
                        raise
                    outcome = None, f"on the cluster: {type(error).__name__}: {error}"
                future.release()
                yield positions[future.key], outcome
        finally:
            with suppress(OSError):
                client.close()  # type: ignore[no-untyped-call]
