"""Which tasks do teams that choose their memory solve, how fast, how small and how provably?

python benchmarks/choosing.py [--runs 20] [--first-seed 100] [--evaluations 1000000] [--simplify] [TASK ...]

A TASK may have options, as in recall:reverse=true. A run counts when its champion is right on every answer of one
episode of each size from 41 to 500. Seconds are the CPU seconds of `train`, after start-up. Nodes are counted as
trained, or with --simplify after that.
"""

import argparse
import time
from collections import Counter
from functools import lru_cache
from statistics import median

import numpy as np

from memgp.champions import simplify, train
from memgp.engine.runtime.batch import batch_of
from memgp.engine.runtime.execution import chunks, passed
from memgp.tasks import make_task
from memgp.tasks.strings import STRING_TASKS

THESIS = ["recall", "recall:reverse=true", "classification", "copy", "copy:reverse=true"]
SIZES = range(41, 501)


def task_of(text):
    name, *options = text.split(":")
    return make_task(name, **dict(option.split("=") for option in options))


@lru_cache(maxsize=1)
def exam(task):
    rng = np.random.default_rng(2024)
    return [batch_of(task, chunk) for chunk in chunks(task.sized(size).episode(rng) for size in SIZES)]


def is_right(champion):
    program = champion.agent.compile(champion.task).pruned()
    return all(passed(program, batch).all() for batch in exam(champion.task))


def row(text, seeds, evaluations, simplified):
    champions, seconds = [], []
    for seed in seeds:
        started = time.process_time()
        champions.append(train(task_of(text), seed=seed, memory="auto", evaluations=evaluations))
        seconds.append(time.process_time() - started)
    right = [champion for champion in champions if is_right(champion)]
    proven = sum(champion.record["verdict"]["status"] == "proven" for champion in champions)
    cells = [f"`{text}`", f"{len(right)}/{len(seeds)}", f"{median(seconds):.1f}"]
    if not right:
        return [*cells, "", "", "", ""]
    needed = [champion.record["training"]["solved_after"] or evaluations for champion in right]
    nodes = [simplify(champion).nodes_after if simplified else champion.nodes for champion in right]
    kinds = Counter(" + ".join(sorted(set(champion.memories))) for champion in right)
    commonest = "; ".join(f"{names} {count}" for names, count in kinds.most_common(3))
    return [*cells, f"{median(needed):,.0f}", str(proven), f"{median(nodes):g}", commonest]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("tasks", nargs="*", default=[*(kind.name for kind in STRING_TASKS), *THESIS])
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--evaluations", type=int, default=1_000_000)
    parser.add_argument("--simplify", action="store_true")
    given = parser.parse_args()
    simplify(train(make_task("parity-check")))
    print("| Task | Right | Seconds | Evaluations | Proven | Nodes | Kinds of memory, in so many runs |")
    print("|---|---|---|---|---|---|---|")
    for text in given.tasks:
        cells = row(text, range(given.first_seed, given.first_seed + given.runs), given.evaluations, given.simplify)
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
