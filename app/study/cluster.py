"""Doing runs through Dask, with no shared disk."""

import hashlib
import logging
import pickle
import queue
import re
import time
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Any

from memgp.tasks import InputError
from memgp.tasks.registry import loaded_sources

from .workers import Outcome, Workers

_CONNECT_SECONDS, _ANSWER_SECONDS, _FETCH_SECONDS, _CHECK_SECONDS = 10, 60, 10, 1
_PACKAGES = ("memgp.app", "memgp.champions", "memgp.engine", "memgp.tasks")

# On a Dask worker too, each run has a process to itself, so that no other thread draws from its `random`.
_on_this_node = Workers()


class ClusterError(InputError):
    """The cluster cannot do any run, through no fault of the runs."""


@cache
def _release() -> str:
    """A digest of memgp's source. Two installations with one version number may still differ."""
    digest = hashlib.sha256()
    for package in _PACKAGES:
        for path in sorted(Path(str(files(package))).rglob("*.py"), key=Path.as_posix):
            digest.update(path.read_text("utf-8").encode())
    return digest.hexdigest()


def _attempt_on_node(request: Any, sources: dict[str, str], release: str) -> Outcome:
    if release != _release():  # a worker that has just joined may get a run before it is checked
        raise ClusterError("the worker has another release of memgp.")
    return _on_this_node.attempt(request, sources)


class _Attempt:
    """A run that is done by unpickling it.

    Given our function itself, a worker without memgp would die unseen on receiving it. This way its task fails.
    """

    def __init__(self, request: Any) -> None:
        self._request = request

    def __reduce__(self) -> tuple[Any, ...]:
        return _attempt_on_node, (self._request, loaded_sources(), _release())


def run_on_cluster(
    address: str, requests: list[Any], notify: Callable[[str], None]
) -> Generator[tuple[int, Outcome], None, None]:
    """The position and outcome of each request, as it ends."""
    if not requests:
        return
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise InputError("--scheduler needs Dask. Install memgp with its extra: pip install '.[cluster]'") from None
    with _no_dask_logs():
        cluster = _Cluster(distributed, address, notify)
        try:
            yield from cluster.outcomes(requests)
        finally:
            cluster.close()


@contextmanager
def _no_dask_logs() -> Iterator[None]:
    """Dask logs tracebacks and tables about the faults that `ClusterError` puts in one line."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)


def _scheduler_versions(distributed: Any, address: str) -> Any:
    async def ask() -> Any:
        credentials = distributed.Security().get_connection_args("client")
        async with distributed.rpc(address, timeout=_CONNECT_SECONDS, connection_args=credentials) as scheduler:
            return await scheduler.versions()

    return distributed.utils.LoopRunner().run_sync(ask, callback_timeout=2 * _CONNECT_SECONDS)


class _Cluster:
    def __init__(self, distributed: Any, address: str, notify: Callable[[str], None]) -> None:
        self._address, self._notify = address, notify
        self._dask_version: str = distributed.__version__
        self._checked_workers: set[str] = set()
        self._waiting = False
        try:
            # Asked first, as a client cannot even close cleanly on a scheduler that does not understand it.
            self._check_dask(f"the scheduler at {address}", _scheduler_versions(distributed, address))
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except ClusterError:
            raise
        except (OSError, ValueError, TypeError):
            raise InputError(f"no Dask scheduler answers at {address}. Start one with `dask scheduler`.") from None

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=_CONNECT_SECONDS)

    def outcomes(self, requests: list[Any]) -> Iterator[tuple[int, Outcome]]:
        self._check_workers()
        while not self._checked_workers:
            time.sleep(_CHECK_SECONDS)
            self._check_workers()
        parcels = [pickle.dumps(_Attempt(request)) for request in requests]
        with self._talking():
            futures = self._client.map(pickle.loads, parcels, key="memgp-run", pure=False)
        positions = {future.key: at for at, future in enumerate(futures)}
        ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        for future in futures:
            future.add_done_callback(ended.put)
        while positions:
            try:
                future = ended.get(timeout=_CHECK_SECONDS)
            except queue.Empty:
                self._check_workers()
                continue
            if outcome := self._fetch(future):
                future.release()
                yield positions.pop(future.key), outcome
            else:
                ended.put(future)

    def _fetch(self, future: Any) -> Outcome | None:
        """None if the result died with its worker, and is being made again."""
        try:
            outcome: Outcome = future.result(timeout=_FETCH_SECONDS)
            return outcome
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a cancelled run is no `Exception`
            self._check_workers()  # the run is blamed only if the cluster is sound
            if isinstance(error, TimeoutError) and future.status != "error":
                return None
            return None, f"on the cluster: {type(error).__name__}: {error}"

    @contextmanager
    def _talking(self) -> Iterator[None]:
        lost = ClusterError(f"the Dask scheduler at {self._address} has stopped answering. Start it again.")
        if self._client.status != "running":
            raise lost
        try:
            yield
        except ClusterError:
            raise
        except Exception as error:
            if isinstance(error, OSError) or self._client.status != "running":
                raise lost from None
            raise

    def _ask(self, question: str, **arguments: Any) -> Any:
        """The client's own methods would wait for ever on a scheduler that is frozen."""
        method = getattr(self._client.scheduler, question)
        return self._client.sync(method, **arguments, callback_timeout=_ANSWER_SECONDS)

    def _check_workers(self) -> None:
        with self._talking():
            workers = set(self._ask("ncores"))
            if new := sorted(workers - self._checked_workers):
                self._check_new_workers(new)
        if not workers and not self._waiting:
            self._notify(
                f"The scheduler has no workers, so the study waits. Start some with `dask worker {self._address}`, "
                "or stop with Ctrl-C."
            )
        self._waiting = not workers

    def _check_new_workers(self, workers: list[str]) -> None:
        reports = self._ask("broadcast", msg={"op": "versions"}, workers=workers, on_error="ignore")
        for worker, versions in reports.items():
            self._check_dask(f"the worker at {worker}", versions)
        for worker, release in self._client.run(_release, workers=list(reports), on_error="return").items():
            if not isinstance(release, OSError):  # else the worker has just died
                _check_memgp(f"the worker at {worker}", release)
                self._checked_workers.add(worker)

    def _check_dask(self, machine: str, versions: Any) -> None:
        theirs = versions["packages"]["distributed"]
        if theirs != self._dask_version:
            raise ClusterError(
                f"{machine} has Dask {theirs}, and this machine has {self._dask_version}. "
                "Install the same version of Dask on every machine."
            )


def _check_memgp(machine: str, release: str | Exception) -> None:
    """`release` is the machine's answer to `_release`, or what it raised."""
    if release == _release():
        return
    fault = "another release of memgp"
    if missing := re.search(r"No module named '(\w+)'", str(release)):  # Dask passes on only the error's text
        fault = f"no {missing[1]}"
    raise ClusterError(
        f"{machine} has {fault}. Install this release there with pip install '.[cluster]', and start it again."
    )
