"""This checkout beside an earlier commit: does a seed give the same champion, and as quickly?

Run it as `python benchmarks/beside_release.py COMMIT [ROUNDS]`. A shared machine's speed drifts from second to
second, so the two run each row at the same time, on the same core. The median round counts.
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
from statistics import median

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
ROWS = [*RUNS, *COMMANDS]


def label_of(row):
    if row in COMMANDS:
        return f"memgp {' '.join(row)}"
    name, options, settings, _ = row
    return " ".join([name, *(f"{key}={value}" for key, value in (options | settings).items() if key != "stop")])


def time_training(name, options, settings, seeds):
    """CPU seconds, and a digest of the champions."""
    from memgp.champions import train
    from memgp.tasks import make_task

    task = make_task(name, **options)
    started = time.process_time()
    champions = [train(task, **settings, seed=seed) for seed in range(seeds)]
    seconds = time.process_time() - started
    found = [(champion.agent.to_data(), champion.record["training"]["curve"]) for champion in champions]
    return seconds, sha256(json.dumps(found).encode()).hexdigest()


def time_command(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-P", "-m", "memgp.app", *command], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, ""


def serve():
    """In the child: measure each row whose number arrives."""
    for line in sys.stdin:
        row = ROWS[int(line)]
        print(json.dumps(time_command(row) if row in COMMANDS else time_training(*row)), flush=True)


def child_in(folder):
    """`folder` holds a memgp, which goes before the installed one."""
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, __file__, "--serve"]
    return subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def one_round(children, number):
    for child in children:
        print(number, file=child.stdin, flush=True)
    return [json.loads(child.stdout.readline()) for child in children]


def compare(children, number, rounds):
    # The first round compiles and imports.
    (_, theirs), (_, ours) = one_round(children, number)
    pairs = [[seconds for seconds, _ in one_round(children, number)] for _ in range(rounds)]
    before, after = map(median, zip(*pairs, strict=True))
    ratio = median(now / then for then, now in pairs)
    same = "the same" if ours == theirs else "DIFFER"
    print(f"{label_of(ROWS[number]):<58}{before:8.2f}{after:8.2f}{ratio:7.2f}  {same if ours else ''}", flush=True)


def main(commit, rounds="3"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as scratch:
        then, now = Path(scratch, "then"), Path(scratch, "now")
        (then / "memgp").mkdir(parents=True)
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=then / "memgp", check=True)
        now.mkdir()
        (now / "memgp").symlink_to(ROOT)
        print(f"{'CPU seconds':<58}{commit:>8}     now  ratio  champions")
        with child_in(then) as earlier, child_in(now) as current:
            for number in range(len(ROWS)):
                compare((earlier, current), number, int(rounds))


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        serve()
    else:
        main(*sys.argv[1:])
