"""This checkout beside an earlier commit: does a seed give the same champion, and as quickly?

python benchmarks/beside_release.py COMMIT [--rounds 3]           the papers' methods, and three commands
python benchmarks/beside_release.py COMMIT --choosing [--runs 5]  agents that choose their memory, whose searches differ

A shared machine's speed drifts from second to second, so the two run each row at the same time, on the same core.
The median round, or the median run, counts.
"""

import argparse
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
    ("recall", {}, {"method": "neat", "generations": 5}, 2),
    ("sunspots", {}, {"generations": 40}, 2),
    ("sunspots", {}, {"search": "paper", "generations": 40}, 2),
]
COMMANDS = [("--help",), ("show", "copy-example"), ("verify", "copy-example")]
STRINGS = "even-pairs parity-check cycle-navigation reverse-string duplicate-string missing-duplicate bucket-sort"
OTHERS = "stack-manipulation odds-first associative-recall image-recall recall classification copy t-maze"
GAMES = [
    game + level
    for game in ("RepeatFirst", "RepeatPrevious", "CountRecall", "Autoencode")
    for level in ("Easy", "Medium", "Hard")
]
CHOOSING = [(name, {}) for name in f"{STRINGS} {OTHERS}".split()]
CHOOSING += [(name, {"reverse": True}) for name in ("recall", "copy")]
CHOOSING += [(f"gym:popgym-{game}-v0", {"target": 0.99}) for game in [*GAMES, "PositionOnlyCartPoleEasy"]]


def label_of(name, *options):
    return " ".join([name, *(f"{key}={value}" for each in options for key, value in each.items() if key != "stop")])


def time_training(name, options, settings, seeds):
    """CPU seconds, a digest of the champions, and how many were solved."""
    from memgp.champions import train
    from memgp.tasks import make_task

    task = make_task(name, **options)
    started = time.process_time()
    champions = [train(task, **settings, seed=seed) for seed in seeds]
    seconds = time.process_time() - started
    found = [(champion.agent.to_data(), champion.record["training"]["curve"]) for champion in champions]
    solved = sum(champion.record["training"]["solved_after"] is not None for champion in champions)
    return seconds, sha256(json.dumps(found).encode()).hexdigest(), solved


def time_command(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-P", "-m", "memgp.app", *command], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, "", 0


def serve():
    """In the child: measure each row that arrives."""
    for line in sys.stdin:
        is_command, *row = json.loads(line)
        print(json.dumps(time_command(row) if is_command else time_training(*row)), flush=True)


def child_in(folder):
    """`folder` holds a memgp, which goes before the installed one."""
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, __file__, "--serve"]
    return subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def one_round(children, *order):
    for child in children:
        print(json.dumps(order), file=child.stdin, flush=True)
    return [json.loads(child.stdout.readline()) for child in children]


def show(label, rounds, remark):
    before, after = (median(each[side][0] for each in rounds) for side in (0, 1))
    print(f"{label:<58}{before:8.2f}{after:8.2f}{after / before:7.2f}  {remark}", flush=True)


def compare_papers(children, count):
    orders = {label_of(*row[:3]): (False, *row[:3], list(range(row[3]))) for row in RUNS}
    orders |= {f"memgp {' '.join(command)}": (True, *command) for command in COMMANDS}
    for label, order in orders.items():
        # The first round compiles and imports.
        (_, theirs, _), (_, ours, _) = one_round(children, *order)
        remark = "DIFFER" if ours != theirs else "the same champions" if ours else ""
        show(label, [one_round(children, *order) for _ in range(count)], remark)


def compare_choosing(children, seeds, words):
    for name in ("reverse-string", "t-maze", "gym:popgym-RepeatPreviousEasy-v0"):
        one_round(children, False, name, {}, {"generations": 2}, [0])
    for name, options in CHOOSING:
        if not words or any(word in name for word in words):
            runs = [one_round(children, False, name, options, {"memory": "auto"}, [seed]) for seed in seeds]
            theirs, ours = (sum(each[side][2] for each in runs) for side in (0, 1))
            show(label_of(name, options), runs, f"solved {theirs} and {ours} of {len(runs)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("commit")
    parser.add_argument("--choosing", nargs="*", metavar="WORD", help="only the tasks whose names have such a word")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=100)
    given = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as scratch:
        then, now = Path(scratch, "then"), Path(scratch, "now")
        (then / "memgp").mkdir(parents=True)
        archive = subprocess.check_output(["git", "archive", given.commit], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=then / "memgp", check=True)
        now.mkdir()
        (now / "memgp").symlink_to(ROOT)
        print(f"{'CPU seconds':<58}{given.commit:>8}     now  ratio")
        with child_in(then) as earlier, child_in(now) as current:
            if given.choosing is None:
                compare_papers((earlier, current), given.rounds)
            else:
                seeds = range(given.first_seed, given.first_seed + given.runs)
                compare_choosing((earlier, current), seeds, given.choosing)


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        serve()
    else:
        main()
