"""Playing programs in the real environment: here, or in worker processes once there is enough to do.

A return depends on the program and the seed alone, so the number of processes changes no result.
"""

import logging
import math
import pickle
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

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
_SECONDS_TO_SAY_WHERE = 5.0
_MOST_PLACES_NAMED = 3

# The steps after which the return so far is noted. No episode goes on after the last.
MILESTONES = (2, 6, 16, 40, 100, 250, 600, sys.maxsize)
# The steps of an episode with more numbers than this are not handed back.
_MOST_VALUES_KEPT = 200_000

# A program, and the seeds that it is to play.
Job = tuple[Program, Sequence[int]]


class Trajectory(NamedTuple):
    """`totals` has the return so far at each of the MILESTONES. `rows` has each step's inputs and then its outputs."""

    seed: int
    steps: int
    totals: tuple[float, ...]
    rows: Floats | None


def play(world: World, programs: Sequence[Program], seeds: Sequence[int]) -> tuple[list[list[float]], int]:
    """For each program, a return for each seed; and the steps that all of them took."""
    played = _play_jobs(world, [(program, seeds) for program in programs])
    return [[each.totals[-1] for each in own] for own in played], sum(each.steps for own in played for each in own)


def _play_jobs(world: World, jobs: Sequence[Job]) -> list[list[Trajectory]]:
    played = []
    for program, seeds in jobs:
        new_actor = actors_of(program)
        played.append([trajectory_of(world, new_actor(), seed) for seed in seeds])
    return played


def trajectory_of(world: World, act: Actor, seed: int) -> Trajectory:
    step, row, ended = world.step, world.reset(seed), False
    values: list[float] = []
    rewards = []
    while not ended:
        outputs = act(row)
        if len(values) <= _MOST_VALUES_KEPT:
            values += (*row, *outputs)
        row, reward, ended = step(outputs)
        rewards.append(reward)
    running = list(accumulate(rewards))
    totals = tuple([running[min(len(running), milestone) - 1] for milestone in MILESTONES])
    rows = np.array(values, float).reshape(len(rewards), -1) if len(values) <= _MOST_VALUES_KEPT else None
    return Trajectory(seed, len(rewards), totals, rows)


def rewards_of(world: World, act: Actor, seed: int) -> Iterator[float]:
    step, row, ended = world.step, world.reset(seed), False
    while not ended:
        row, reward, ended = step(act(row))
        yield reward


def _where_stopped(workers: list[Worker]) -> str:
    """Interrupt them, and say where they were. Any may be stuck, and most likely those that were asked first."""
    for worker in workers:
        worker.interrupt()
    deadline = time.monotonic() + _SECONDS_TO_SAY_WHERE
    while any(worker.is_busy for worker in workers) and time.monotonic() < deadline:
        time.sleep(0.01)
    longest_first = sorted(workers, key=lambda worker: worker.asked_at)
    places = [worker.stopped_at for worker in longest_first if worker.stopped_at]
    return " ".join(sorted(set(places[:_MOST_PLACES_NAMED])))


class Players:
    """This process and its workers. Each opens the environment when it first needs it."""

    def __init__(self, task: RewardTask) -> None:
        self._task = task
        self._world: World | None = None
        self._workers: list[Worker] = []
        self._may_start, self._seconds = True, 0.0
        # Whether a seed and the same actions give the same episode.
        self.repeats = True

    @property
    def world(self) -> World:
        self._world = self._world or self._task.open()
        return self._world

    def stay_alone(self) -> None:
        """Workers are trusted only if they repeat an episode of ours, which some environments cannot."""
        self._may_start = self.repeats = False

    def play(self, jobs: Sequence[Job]) -> list[list[Trajectory]]:
        """For each job, a trajectory for each of its seeds."""
        if self._may_start and self._seconds >= _SECONDS_BEFORE_WORKERS:
            self._start_workers((jobs[0][0], jobs[0][1][:1]))
        started = time.monotonic()
        size = max(1, _EPISODES_IN_A_SHARE * len(jobs) // sum(len(seeds) for _, seeds in jobs))
        size = min(size, math.ceil(len(jobs) / max(1, len(self._workers))))
        played = self._share_out([jobs[first : first + size] for first in range(0, len(jobs), size)])
        self._seconds += time.monotonic() - started
        return [trajectories for share in played for trajectories in share]

    def _share_out(self, shares: list[Sequence[Job]]) -> list[list[list[Trajectory]]]:
        if not self._workers:
            return [_play_jobs(self.world, share) for share in shares]
        waiting: SimpleQueue[int] = SimpleQueue()
        for index in range(len(shares)):
            waiting.put(index)
        played: dict[int, list[list[Trajectory]]] = {}
        failed: list[Worker] = []

        def feed(worker: Worker) -> None:
            with suppress(Empty):
                while answer := worker.ask((shares[index := waiting.get_nowait()],)):
                    played[index] = answer
                failed.append(worker)

        threads = [Thread(target=feed, args=(worker,), daemon=True) for worker in self._workers]
        try:
            for thread in threads:
                thread.start()  # on a busy machine, a worker can be stuck before this returns
            for thread in threads:
                thread.join()
        except KeyboardInterrupt:
            raise KeyboardInterrupt(_where_stopped(self._workers)) from None
        self._workers = [worker for worker in self._workers if worker not in failed]
        return [played.get(index) or _play_jobs(self.world, share) for index, share in enumerate(shares)]

    def _start_workers(self, probe: Job) -> None:
        """A worker is kept only if its environment gives the very return that ours does."""
        self._may_start = False
        if core_count() < 2:
            return
        with suppress(Exception):  # a function may hold anything, and so fail to be sent in any way
            opening = (loaded_sources(), pickle.dumps(self._task), _play_jobs)
            workers = [Worker() for _ in range(core_count())]
            for worker in workers:
                worker.tell(opening)
            ((expected,),) = _play_jobs(self.world, [probe])
            answers = [(worker, worker.ask(([probe],))) for worker in workers]
            self._workers = [worker for worker, answer in answers if answer and answer[0][0].totals == expected.totals]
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
