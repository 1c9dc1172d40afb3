"""Playing programs in the real environment: here, or in worker processes once there is enough to do.

A return depends on the program and the seed alone, so the number of processes changes no result.
"""

import logging
import pickle
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from queue import Empty, SimpleQueue
from threading import Thread

import numpy as np

from memgp.tasks.environments.base import Actor, RewardTask, World
from memgp.tasks.episode import Floats
from memgp.tasks.registry import loaded_sources

from ..runtime.acting import actors_of
from ..runtime.cores import core_count
from ..runtime.program import Program
from .workers import Worker

# Starting a worker takes about half a second, which a short search would not earn back.
_SECONDS_BEFORE_WORKERS = 1.0
_EPISODES_IN_A_SHARE = 32
_SECONDS_TO_SAY_WHERE = 1.0

# For each program, a return for each seed; and the steps that all of them took.
Played = tuple[list[list[float]], int]
# The steps after which the return so far is noted. No episode goes on after the last.
MILESTONES = (2, 6, 16, 40, 100, 250, 600, sys.maxsize)
# As Played, with a return for each milestone.
_Progress = tuple[list[list[list[float]]], int]


def play(world: World, programs: Sequence[Program], seeds: Sequence[int]) -> Played:
    progress, steps = _progress(world, programs, seeds)
    return [[totals[-1] for totals in episodes] for episodes in progress], steps


def _progress(world: World, programs: Sequence[Program], seeds: Sequence[int]) -> _Progress:
    progress, steps = [], 0
    for program in programs:
        new_actor = actors_of(program)
        episodes = [list(rewards_of(world, new_actor(), seed)) for seed in seeds]
        steps += sum(map(len, episodes))
        running = [list(accumulate(rewards)) for rewards in episodes]
        progress.append([[totals[min(len(totals), milestone) - 1] for milestone in MILESTONES] for totals in running])
    return progress, steps


def rewards_of(world: World, act: Actor, seed: int) -> Iterator[float]:
    step, row, ended = world.step, world.reset(seed), False
    while not ended:
        row, reward, ended = step(act(row))
        yield reward


def _where_stopped(workers: list[Worker]) -> str:
    """Interrupt them, and give the words of one that was in its environment, perhaps stuck."""
    for worker in workers:
        worker.interrupt()
    deadline = time.monotonic() + _SECONDS_TO_SAY_WHERE
    while not any(worker.stopped_at for worker in workers) and time.monotonic() < deadline:
        time.sleep(0.01)
    return max(worker.stopped_at for worker in workers)


class Players:
    """This process and its workers. Each opens the environment when it first needs it."""

    def __init__(self, task: RewardTask) -> None:
        self._task = task
        self._world: World | None = None
        self._workers: list[Worker] = []
        self._may_start, self._seconds = True, 0.0

    @property
    def world(self) -> World:
        self._world = self._world or self._task.open()
        return self._world

    def stay_alone(self) -> None:
        """Workers are trusted only if they repeat an episode of ours, which some environments cannot."""
        self._may_start = False

    def returns(self, programs: Sequence[Program], seeds: Sequence[int]) -> tuple[Floats, int]:
        """The returns by program, seed and milestone, and the steps taken. Equal programs play once."""
        if self._may_start and self._seconds >= _SECONDS_BEFORE_WORKERS:
            self._start_workers(programs[:1], seeds[:1])
        started = time.monotonic()
        rows = {program: row for row, program in enumerate(dict.fromkeys(programs))}
        distinct, size = list(rows), max(1, _EPISODES_IN_A_SHARE // len(seeds))
        played = self._share_out([distinct[first : first + size] for first in range(0, len(rows), size)], seeds)
        self._seconds += time.monotonic() - started
        returns = np.array([totals for share, _ in played for totals in share])
        return returns[[rows[program] for program in programs]], sum(steps for _, steps in played)

    def _share_out(self, shares: list[list[Program]], seeds: Sequence[int]) -> list[_Progress]:
        if not self._workers or len(shares) == 1:
            return [_progress(self.world, share, seeds) for share in shares]
        waiting: SimpleQueue[int] = SimpleQueue()
        for index in range(len(shares)):
            waiting.put(index)
        played: dict[int, _Progress] = {}

        def feed(worker: Worker) -> None:
            with suppress(Empty):
                while answer := worker.ask((shares[index := waiting.get_nowait()], seeds)):
                    played[index] = answer
                self._workers.remove(worker)

        threads = {worker: Thread(target=feed, args=(worker,), daemon=True) for worker in self._workers}
        for thread in threads.values():
            thread.start()
        try:
            for thread in threads.values():
                thread.join()
        except KeyboardInterrupt:
            raise KeyboardInterrupt(_where_stopped(list(threads))) from None
        return [played.get(index) or _progress(self.world, share, seeds) for index, share in enumerate(shares)]

    def _start_workers(self, probe: Sequence[Program], seeds: Sequence[int]) -> None:
        """A worker is kept only if its environment gives the very return that ours does."""
        self._may_start = False
        if core_count() < 2:
            return
        with suppress(Exception):  # a function may hold anything, and so fail to be sent in any way
            opening = (loaded_sources(), pickle.dumps(self._task), _progress)
            workers = [Worker() for _ in range(core_count())]
            for worker in workers:
                worker.tell(opening)
            expected = _progress(self.world, probe, seeds)
            self._workers = [worker for worker in workers if worker.ask((probe, seeds)) == expected]
        if not self._workers:
            logging.getLogger("memgp").warning(
                "Warning: %s cannot be made in another process, so the search uses one core.", self._task.name
            )

    def close(self) -> None:
        """Workers start again if there is more to do."""
        self._may_start |= bool(self._workers)
        while self._workers:
            self._workers.pop().close()
        if self._world:
            self._world.close()
            self._world = None
