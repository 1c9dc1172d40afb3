"""How many programs of rules are scored in a second, on one core and on all, and in how much memory?

python benchmarks/choosing_speed.py [EVALUATIONS]    modular-brackets, 1,000,000 unless you name a number

A shared machine's speed drifts from second to second, so the two runs take turns of a few generations.
Then, with an empty cache, it times the first use of this search beside a first `train copy`.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from itertools import islice

from memgp.champions import Training, train
from memgp.engine import Settings
from memgp.tasks import make_task

TURN = 25


class TimedRun:
    def __init__(self, threads, evaluations):
        os.environ["OMP_NUM_THREADS"] = str(threads)
        self.threads, self.cpu, self.wall = threads, 0.0, 0.0
        settings = Settings(seed=100, evaluations=evaluations, stop=False)
        self._reports = iter(Training(make_task("modular-brackets"), settings))

    def take_turn(self):
        """Whether there were generations left."""
        cpu, wall = time.process_time(), time.perf_counter()
        reports = list(islice(self._reports, TURN))
        self.cpu += time.process_time() - cpu
        self.wall += time.perf_counter() - wall
        if reports:
            self.report = reports[-1]
        return bool(reports)


def first_use(task):
    """The CPU seconds of `memgp train` with nothing compiled."""
    with tempfile.TemporaryDirectory() as folder:
        empty, before = {"NUMBA_CACHE_DIR": folder, "MEMGP_HOME": folder}, sum(os.times()[2:4])
        command = [sys.executable, "-P", "-m", "memgp.app", "train", task]
        subprocess.run(command, env=os.environ | empty, check=True, capture_output=True)
        return sum(os.times()[2:4]) - before


def main(evaluations="1000000"):
    train(make_task("parity-check"))
    one, every = TimedRun(1, int(evaluations)), TimedRun(os.cpu_count(), int(evaluations))
    peaks = []
    while one.take_turn() and every.take_turn():
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
    for run in (one, every):
        count = run.report.evaluations
        print(f"{run.threads} threads: {count / run.cpu:,.0f} a CPU second, {count / run.wall:,.0f} a second;", end=" ")
        print(f"last fitness {run.report.best:.3f}")
    print(f"all cores are {one.wall / every.wall:.2f} times as fast as one")
    print(f"peak MB with both runs: {peaks[len(peaks) // 4]} after a quarter, {peaks[-1]} at the end")
    thesis, rules = first_use("copy"), first_use("reverse-string")
    print(f"first use: copy {thesis:.1f} CPU s, reverse-string {rules:.1f}, which is {rules / thesis:.2f} times that")


if __name__ == "__main__":
    main(*sys.argv[1:])
