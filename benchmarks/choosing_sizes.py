"""How small are the champions that choose their memory, as trained and after `simplify`?

Run it as `python benchmarks/choosing_sizes.py [SEEDS]`. The seeds count from 100.
"""

import sys
import time
from statistics import median

from memgp.champions import load, simplify, train
from memgp.tasks import make_task

TASKS = [
    "even-pairs",
    "parity-check",
    "cycle-navigation",
    "reverse-string",
    "duplicate-string",
    "missing-duplicate",
    "bucket-sort",
]
FIRST_SEED = 100


def row(name, seeds):
    before, after, seconds, worse, proven = [], [], [], 0, 0
    for seed in range(FIRST_SEED, FIRST_SEED + seeds):
        champion = train(make_task(name), seed=seed)
        started = time.process_time()
        result = simplify(champion)
        seconds.append(time.process_time() - started)
        before.append(result.nodes_before)
        after.append(result.nodes_after)
        proven += result.proven
        worse += result.champion.test(200, seed).success < champion.test(200, seed).success
    nodes = f"{median(before):8g}{max(before):6}{median(after):8g}{max(after):6}"
    return f"{name:<18}{nodes}{median(seconds):8.2f}{max(seconds):6.2f}{proven:8}{worse:7}"


def main(seeds="20"):
    simplify(load("duplicate-queue"))  # loads sympy and the executor
    print(f"{'':<18}{'nodes before':>14}{'nodes after':>14}{'CPU seconds':>14}{'proven':>8}{'lost':>7}")
    print(f"{'':<18}{'  median  most' * 3}{'equal':>8} success")
    for name in TASKS:
        print(row(name, int(seeds)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
