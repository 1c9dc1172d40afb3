"""Which tasks does the search for rules solve, how fast, how small and how provably?

python benchmarks/choosing.py [--runs 20] [--first-seed 100] [--evaluations N] [TASK ...]

A TASK may have options, as in recall:reverse=true; or it is `strings`, `thesis`, `mips` or `unseen` for all of those.
A run counts when its champion is right on every answer of one episode of each size from 41 to 500, or for MIPS of 200
episodes of length 100. Accuracy is the share of those answers that are right, averaged over the episodes. Seconds are
the CPU seconds of `train` on one core, after start-up. Nodes are counted as trained.
"""

import argparse
import time
from collections import Counter
from functools import lru_cache
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import numpy as np
from in_parallel import each_run
from mips_tasks import MIPS_TASKS
from unseen_tasks import UNSEEN_TASKS

from memgp.champions import train
from memgp.engine import Settings
from memgp.engine.runtime.batch import batch_of
from memgp.engine.runtime.execution import chunks, judged_counts, mistakes
from memgp.tasks import make_task
from memgp.tasks.strings import STRING_TASKS

MIPS = {f"mips.{kind.name}": kind for kind in MIPS_TASKS}
UNSEEN = {kind.name: kind for kind in UNSEEN_TASKS}
SUITES = {
    "strings": [kind.name for kind in STRING_TASKS],
    "thesis": ["recall", "recall:reverse=true", "classification", "copy", "copy:reverse=true"],
    "mips": list(MIPS),
    "unseen": list(UNSEEN),
}
SIZES, MIPS_SIZES = range(41, 501), [100] * 200


class Outcome(NamedTuple):
    is_right: bool
    accuracy: float
    seconds: float
    evaluations: int
    is_proven: bool
    nodes: int
    kinds: str


def task_of(text):
    if kind := (MIPS | UNSEEN).get(text):
        return kind()
    name, *options = text.split(":")
    return make_task(name, **dict(option.split("=") for option in options))


@lru_cache(maxsize=1)
def exam(text):
    task = Settings(method="trees", memory="auto").method_record.posed(task_of(text))
    rng = np.random.default_rng(2024)
    episodes = (task.sized(size).episode(rng) for size in (MIPS_SIZES if text in MIPS else SIZES))
    return [batch_of(task, chunk) for chunk in chunks(episodes)]


def shares_right(champion, batch):
    """Of each episode's answers."""
    wrong = mistakes(champion.agent.compile(champion.task).pruned().packed, batch)[0]
    return 1 - np.add.reduceat(wrong.astype(int), batch.starts[:-1]) / judged_counts(batch)


def run(text, seed, evaluations, folder):
    started = time.process_time()
    champion = train(task_of(text), seed=seed, memory="auto", evaluations=evaluations)
    seconds, record = time.process_time() - started, champion.record["training"]
    if folder:
        champion.save(Path(folder, f"{text}-{seed}.json"))
    shares = np.concatenate([shares_right(champion, batch) for batch in exam(text)]).tolist()
    return Outcome(
        min(shares) == 1,
        100 * mean(shares),
        seconds,
        record["solved_after"] or record["evaluations"],
        champion.record["verdict"]["status"] == "proven",
        champion.nodes,
        " + ".join(sorted(set(champion.memories))) or "none",
    )


def cells_of(outcomes):
    right = [each for each in outcomes if each.is_right]
    accuracies = [each.accuracy for each in outcomes]
    cells = [f"{len(right)}/{len(outcomes)}", f"{max(accuracies):.1f}", f"{mean(accuracies):.1f}"]
    cells.append(f"{median(each.seconds for each in outcomes):.1f}")
    if not right:
        return [*cells, "", "", "", ""]
    kinds = Counter(each.kinds for each in right).most_common(2)
    return [
        *cells,
        f"{median(each.evaluations for each in right):,.0f}",
        str(sum(each.is_proven for each in outcomes)),
        f"{median(each.nodes for each in right):g}",
        "; ".join(f"{names} {count}" for names, count in kinds),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", nargs="*", default=["strings", "thesis"])
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--evaluations", type=int)
    parser.add_argument("--out", metavar="FOLDER", help="keep the champions here")
    given = parser.parse_args()
    texts = [text for name in given.tasks for text in SUITES.get(name, [name])]
    seeds = range(given.first_seed, given.first_seed + given.runs)
    outcomes = each_run(run, [(text, seed, given.evaluations, given.out) for text in texts for seed in seeds])
    print("| Task | Right | Best accuracy | Mean accuracy | Seconds | Evaluations | Proven | Nodes | Memories |")
    print("|---|---|---|---|---|---|---|---|---|")
    for text in texts:
        print(f"| `{text}` | {' | '.join(cells_of([next(outcomes) for _ in seeds]))} |", flush=True)


if __name__ == "__main__":
    main()
