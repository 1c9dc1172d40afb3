"""Time and peak memory of `--search paper --no-stop` at ten times the work, and studies on one and two cores.

python benchmarks/scaling.py
"""

import multiprocessing
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from memgp.champions import Training, train
from memgp.engine import Settings
from memgp.tasks import Classification, Copy, Recall

PLAN = 'runs = 50\ntask = ["recall", "copy"]\ndepth = 21\nsearch = "paper"\nstop = false'


def measure(task, settings):
    """CPU seconds, and the peak in MB after a tenth of the generations and at the end."""
    train(task, search="paper", generations=2, episodes=2)
    started, peaks = time.process_time(), []
    for _ in Training(task, Settings(**{"search": "paper", "stop": False} | settings)):
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    return time.process_time() - started, peaks[len(peaks) // 10], peaks[-1]


def study_seconds(jobs):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "plan.toml").write_text(PLAN)
        command = [sys.executable, "-m", "memgp.app", "study", "plan.toml", "--out", "study", "--jobs", str(jobs)]
        started = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - started


def main():
    for task, longer in [
        (Recall(depth=21), Recall(depth=210)),
        (Classification(depth=21), Classification(depth=210)),
        (Copy(), Copy(length="100-200")),
    ]:
        print(task)
        for label, *run in [
            ("as it is", task, {}),
            ("10 × size", longer, {}),
            ("10 × population", task, {"population": 1000}),
            ("10 × episodes", task, {"episodes": 500}),
            ("10 × generations", task, {"generations": 2500}),
        ]:
            with multiprocessing.get_context("spawn").Pool(1) as fresh:
                seconds, early, peak = fresh.apply(measure, run)
            print(f"  {label:<17}{seconds:6.1f} s, peak {early:.0f} MB early and {peak:.0f} MB at the end", flush=True)
    one, two = study_seconds(1), study_seconds(2)
    print(f"a study of 100 runs: one job {one:.1f} s, two jobs {two:.1f} s, {one / two:.2f} times")


if __name__ == "__main__":
    main()
