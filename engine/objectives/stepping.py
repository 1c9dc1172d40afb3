"""Playing programs in the real environment: here, or in worker processes once there is enough to do.

A return depends on the program and the seed alone, so the number of processes changes no result.
"""

import logging
import os
import pickle
import subprocess
import sys
import time
import weakref
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

import numpy as np

from memgp.tasks.environments.base import Actor, RewardTask, World
from memgp.tasks.episode import Floats
from memgp.tasks.registry import load_task_source, loaded_sources

from ..runtime.acting import actors_of
from ..runtime.cores import core_count
from ..runtime.program import Program

# Starting a worker takes about half a second, which a short search would not earn back.
_SECONDS_BEFORE_WORKERS = 1.0
_EPISODES_IN_A_SHARE = 32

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
        episodes = [_rewards(world, new_actor(), seed) for seed in seeds]
        steps += sum(map(len, episodes))
        running = [list(accumulate(rewards)) for rewards in episodes]
        progress.append([[totals[min(len(totals), milestone) - 1] for milestone in MILESTONES] for totals in running])
    return progress, steps


def _rewards(world: World, act: Actor, seed: int) -> list[float]:
    rewards, step, row, ended = [], world.step, world.reset(seed), False
    while not ended:
        row, reward, ended = step(act(row))
        rewards.append(reward)
    return rewards


class _Worker:
    """It ends when its input closes, and so whenever this process does."""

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

    def ask(self, order: object) -> Any:
        """The answer, or None if the worker has failed."""
        assert self._process.stdin and self._process.stdout
        try:
            _send(self._process.stdin, order)
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.PickleError):
            return None


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError, ValueError):
        process.communicate()


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> None:
    """A worker's life. On any error it just ends: the parent then plays that share, and reports what it meets."""
    orders, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # an environment may print
    sources, packed_task, probe, seeds = pickle.load(orders)
    for filename, source in sources.items():
        load_task_source(filename, source)
    world = pickle.loads(packed_task).open()
    _send(answers, _progress(world, probe, seeds))
    while True:
        _send(answers, _progress(world, *pickle.load(orders)))


class Players:
    """This process and its workers. Each opens the environment when it first needs it."""

    def __init__(self, task: RewardTask) -> None:
        self._task = task
        self._world: World | None = None
        self._workers: list[_Worker] = []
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

        def feed(worker: _Worker) -> None:
            with suppress(Empty):
                while answer := worker.ask((shares[index := waiting.get_nowait()], seeds)):
                    played[index] = answer
                self._workers.remove(worker)

        threads = [Thread(target=feed, args=(worker,), daemon=True) for worker in self._workers]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        return [played.get(index) or _progress(self.world, share, seeds) for index, share in enumerate(shares)]

    def _start_workers(self, probe: Sequence[Program], seeds: Sequence[int]) -> None:
        """A worker is kept only if its environment gives the very return that ours does."""
        self._may_start = False
        if core_count() < 2:
            return
        with suppress(Exception):  # a function may hold anything, and so fail to be sent in any way
            order = (loaded_sources(), pickle.dumps(self._task), probe, seeds)
            workers = [_Worker() for _ in range(core_count())]
            expected = _progress(self.world, probe, seeds)
            self._workers = [worker for worker in workers if worker.ask(order) == expected]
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
