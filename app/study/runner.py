"""Doing a study's runs, in local processes or on a cluster, and keeping their results."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import asdict
from typing import Any

from memgp.tasks.options import Option
from memgp.tasks.registry import loaded_sources

from .cluster import run_on_cluster
from .folder import Study
from .plan import Cell
from .workers import Outcome, Workers

JOBS = Option(1, "Runs at a time", 1, 1024)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runner:
    """Iterate for each run as it ends, by then on disk. `stop` may be called from another thread."""

    def __init__(
        self,
        study: Study,
        runs: Sequence[tuple[Cell, int]],
        jobs: int | None = None,
        scheduler: str | None = None,
        notify: Callable[[str], None] = lambda text: None,
    ) -> None:
        self._study, self._runs, self._scheduler, self._notify = study, runs, scheduler, notify
        self._jobs = cores() if jobs is None else JOBS.read("jobs", jobs)
        self._workers, self._stopped = Workers(), False

    def __iter__(self) -> Iterator[tuple[Cell, int, str | None]]:
        study = self._study
        study.write_runs()
        requests = [{"cell": asdict(cell) | {"seeds": [seed]}, "seed": seed} for cell, seed in self._runs]
        if self._scheduler:
            outcomes = run_on_cluster(self._scheduler, requests, self._notify)
        else:
            outcomes = self._locally(requests)
        try:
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
        finally:
            study.write_runs()

    def stop(self) -> None:
        self._stopped = True
        self._workers.close()

    def _locally(self, requests: list[Any]) -> Generator[tuple[int, Outcome], None, None]:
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
