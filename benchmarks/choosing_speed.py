"""How many teams that choose their memory are scored in a second, on one core and on all, and in how much memory?

python benchmarks/choosing_speed.py [EVALUATIONS]    binary-addition with --no-stop, 300,000 unless you name a number
"""

import os
import resource
import subprocess
import sys
import time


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
    print(f"{report.evaluations / cpu:,.0f} a CPU second, {report.evaluations / wall:,.0f} a second;", end=" ")
    print(f"peak MB by quarters: {peaks}; last fitness {report.best:.3f}")


if __name__ == "__main__":
    count = sys.argv[1] if sys.argv[1:] else "300000"
    if sys.argv[2:]:
        measure(int(count))
    else:
        for threads in (1, os.cpu_count()):
            print(f"{threads} threads:", end=" ", flush=True)
            environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
            subprocess.run([sys.executable, __file__, count, "child"], env=environment, check=True)
