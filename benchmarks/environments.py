"""How often, and how fast, does learning from rewards reach the target? It needs Gymnasium and POPGym.

python benchmarks/environments.py [--runs 10] [--first-seed 100] [--evaluations N] [--steps N] [NAME ...]
python benchmarks/environments.py --others [--evaluations 30000] [--steps 300000]

A NAME is POPGym's, such as RepeatFirstEasy, with a target of 0.99; or t-maze, or gym:ID, with its own target.
A run counts if the champion reaches the target in the real environment, on 200 episodes from seeds that neither the
search nor `train`'s own test has met. The t-maze has corridors of 41-500 there, every one of which must be right, and
twice the runs. Figures are medians over all runs. Seconds are those of `train`, after start-up; CPU seconds include
the worker processes. `--others` runs each other POPGym environment once, on a small budget and with no target.
"""

import argparse
import os
import time
from collections import Counter
from statistics import median

from memgp.champions import train
from memgp.tasks import InputError, make_task
from memgp.tasks.environments.catalogue import gymnasium

FAMILIES = ["RepeatFirst", "RepeatPrevious", "CountRecall", "Autoencode"]
USUAL = [family + level for family in FAMILIES for level in ("Easy", "Medium", "Hard")]
USUAL += ["PositionOnlyCartPoleEasy", "t-maze"]
TARGET, TEST_EPISODES, TEST_SEED = 0.99, 200, 1_000_000
SMALL_BUDGET = {"evaluations": 30_000, "steps": 300_000}
COLUMNS = ["Environment", "Reach the target", "Return", "Seconds", "Slowest", "CPU seconds", "Evaluations"]
COLUMNS += ["Environment steps", "Search", "Kinds of memory, in so many runs"]


def task_of(name, target):
    is_popgyms = name != "t-maze" and ":" not in name
    return make_task(f"gym:popgym-{name}-v0", target=target) if is_popgyms else make_task(name)


def other_names():
    names = [name for name in gymnasium().registry if name.startswith("popgym-")]
    return [short for name in names if (short := name.removeprefix("popgym-").removesuffix("-v0")) not in USUAL]


def cpu_seconds():
    return sum(os.times()[:4])


def run(task, seed, budget):
    wall, cpu = time.perf_counter(), cpu_seconds()
    champion = train(task, seed=seed, **budget)
    timed = {"wall": time.perf_counter() - wall, "cpu": cpu_seconds() - cpu}
    score = champion.test(TEST_EPISODES, TEST_SEED + seed)
    found = {"reaches": score.passes, "return": score.mean_return, "kinds": " + ".join(sorted(set(champion.memories)))}
    return champion.record["training"] | timed | found


def cells_of(task, seeds, budget):
    runs = [run(task, seed, budget) for seed in seeds]

    def typical(key):
        return median(result[key] for result in runs)

    kinds = Counter(result["kinds"] or "none" for result in runs)
    return [
        "" if task.goal is None else f"{sum(result['reaches'] for result in runs)}/{len(runs)}",
        f"{typical('return'):.3f}",
        f"{typical('wall'):.1f}",
        f"{max(result['wall'] for result in runs):.1f}",
        f"{typical('cpu'):.1f}",
        f"{typical('evaluations'):,.0f}",
        f"{typical('environment_steps'):,.0f}",
        " or ".join(sorted({"recorded" if result["recorded"] else "live" for result in runs})),
        "; ".join(f"{names} {count}" for names, count in kinds.most_common(3)),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--others", action="store_true")
    parser.add_argument("--first-seed", type=int, default=100)
    for name in ("runs", *SMALL_BUDGET):
        parser.add_argument(f"--{name}", type=int)
    given = parser.parse_args()
    budget = {name: getattr(given, name) for name in SMALL_BUDGET if getattr(given, name)}
    if given.others:
        budget = SMALL_BUDGET | budget

    train(task_of("RepeatPreviousEasy", TARGET))
    print(f"| {' | '.join(COLUMNS)} |\n|{'---|' * len(COLUMNS)}")
    refusals = []
    for name in given.names or (other_names() if given.others else USUAL):
        runs = given.runs or (1 if given.others else 20 if name == "t-maze" else 10)
        try:
            task = task_of(name, None if given.others else TARGET)
            cells = cells_of(task, range(given.first_seed, given.first_seed + runs), budget)
            print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
        except InputError as error:
            refusals.append(f"- `{name}`: {error}")
    if refusals:
        print("\nNot run:\n", *refusals, sep="\n")


if __name__ == "__main__":
    main()
