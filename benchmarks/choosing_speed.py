"""How many teams that choose their memory are scored in a second, on one core and on all, and in how much memory?

python benchmarks/choosing_speed.py [EVALUATIONS]    binary-addition with --no-stop, 300,000 unless you name a number

A shared machine's speed drifts, so the two take turns, and the median round counts.
"""

import json
import os
import resource
import subprocess
import sys
import time
from statistics import median

ROUNDS = 9


def measure(evaluations):
    from memgp.champions import Training, train
    from memgp.engine import Settings
    from memgp.tasks import make_task

    train(make_task("parity-check"))
    training = Training(make_task("binary-addition"), Settings(seed=100, evaluations=evaluations, stop=False))
    cpu, wall, peaks = time.process_time(), time.perf_counter(), []
    for report in training:
        if report.evaluations >= (len(peaks) + 1) * evaluations / 4:
            peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    return {"cpu": report.evaluations / cpu, "wall": report.evaluations / wall, "peaks": peaks, "best": report.best}


def measure_in_child(evaluations, threads):
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    return json.loads(subprocess.check_output([sys.executable, __file__, evaluations, "child"], env=environment))


def main(evaluations="300000"):
    counts = (1, os.cpu_count())
    rounds = [[measure_in_child(evaluations, threads) for threads in counts] for _ in range(ROUNDS)]
    for threads, runs in zip(counts, zip(*rounds, strict=True), strict=True):
        cpu, wall = (median(run[clock] for run in runs) for clock in ("cpu", "wall"))
        print(f"{threads} threads: {cpu:,.0f} a CPU second, {wall:,.0f} a second;", end=" ")
        print(f"peak MB by quarters: {runs[-1]['peaks']}; last fitness {runs[-1]['best']:.3f}")
    ratios = [every["wall"] / one["wall"] for one, every in rounds]
    print(f"all against one: median {median(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}")


if __name__ == "__main__":
    if sys.argv[2:]:
        print(json.dumps(measure(int(sys.argv[1]))))
    else:
        main(*sys.argv[1:])
