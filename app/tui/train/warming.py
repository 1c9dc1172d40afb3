"""A worker that compiles the search for rules while the user is still at the form, and then takes the first run."""

import asyncio
from contextlib import suppress

from memgp.tasks import InputError

from ...worker import Worker
from ..background import in_thread
from .job import warm_up


class WarmWorker:
    def __init__(self) -> None:
        self.worker = Worker(all_cores=True)
        self.is_compiling = False
        self.ready = asyncio.ensure_future(in_thread(self._warm_up))

    def _warm_up(self) -> None:
        with suppress(InputError):  # the run will meet the same fault, and report it
            for _ in self.worker.run(warm_up, None, sources={}):
                self.is_compiling = True
        self.is_compiling = False
