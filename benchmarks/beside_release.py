"""This checkout beside an earlier commit: does a seed give the same champion, and as quickly?

Run it as `python benchmarks/beside_release.py COMMIT [ROUNDS]`. The two take turns, and the best round counts.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXED = {"stop": False, "generations": 60}
# A task, its options, the settings, and how many seeds.
RUNS = [
    ("recall", {"depth": 21}, {"search": "paper", **FIXED}, 3),
    ("classification", {"depth": 21}, {"search": "paper", **FIXED}, 3),
    ("copy", {}, {"search": "paper", **FIXED}, 3),
    ("copy", {}, {"search": "as-published", "ops": "full", **FIXED}, 3),
    ("recall", {}, {}, 5),
    ("classification", {"fitness": "outcome"}, {}, 5),
    ("copy", {}, {"ops": "full", "mutation": "point"}, 5),
    ("parity", {}, {"method": "trees"}, 5),
    ("parity", {}, {}, 5),
    ("parity", {}, {"search": "paper"}, 3),
    ("copy", {}, {"method": "linear"}, 3),
    ("recall", {}, {"method": "linear", "search": "paper", "generations": 10}, 2),
    ("sunspots", {}, {"generations": 40}, 2),
    ("sunspots", {}, {"search": "paper", "generations": 40}, 2),
]
COMMANDS = [("--help",), ("show", "copy-example"), ("verify", "copy-example")]


def measure():
    """In the child: CPU seconds and a digest of the champions, for each row."""
    from memgp.champions import train
    from memgp.tasks import make_task

    rows = {}
    for name, options, settings, seeds in RUNS:
        task = make_task(name, **options)
        train(task, **settings | {"generations": 2})
        started = time.process_time()
        champions = [train(task, **settings, seed=seed) for seed in range(seeds)]
        seconds = time.process_time() - started
        found = [(champion.agent.to_data(), champion.record["training"]["curve"]) for champion in champions]
        label = " ".join([name, *(f"{key}={value}" for key, value in (options | settings).items() if key != "stop")])
        rows[label] = seconds, sha256(json.dumps(found).encode()).hexdigest()
    for command in COMMANDS:
        rows[f"memgp {' '.join(command)}"] = min(cpu_seconds(command) for _ in range(3)), ""
    print(json.dumps(rows))


def cpu_seconds(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-P", "-m", "memgp.app", *command], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measured_in(folder):
    """`folder` holds a memgp, which goes before the installed one."""
    command = [sys.executable, __file__, "--measure"]
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": path}))


def main(commit, rounds="3"):
    with tempfile.TemporaryDirectory() as scratch:
        then, now = Path(scratch, "then"), Path(scratch, "now")
        (then / "memgp").mkdir(parents=True)
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=then / "memgp", check=True)
        now.mkdir()
        (now / "memgp").symlink_to(ROOT)
        turns = [(measured_in(then), measured_in(now)) for _ in range(int(rounds))]
    print(f"{'CPU seconds':<58}{commit:>8}     now  ratio  champions")
    for label in turns[0][0]:
        (before, theirs), (after, ours) = (min(turn[side][label] for turn in turns) for side in (0, 1))
        same = "the same" if ours == theirs else "DIFFER"
        print(f"{label:<58}{before:8.2f}{after:8.2f}{after / before:7.2f}  {same if ours else ''}")


if __name__ == "__main__":
    if sys.argv[1:] == ["--measure"]:
        measure()
    else:
        main(*sys.argv[1:])
