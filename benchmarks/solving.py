"""How often and how fast each search solves, after start-up. The time includes the final test and `verify`.

python benchmarks/solving.py [WORD [SEED]]    only the rows that have this word, from this seed on
"""

import sys
import time
from statistics import median

from memgp.champions import train
from memgp.tasks import Classification, Copy, Parity, Recall, Sunspots

LIST_TASKS = [Recall(depth=21), Classification(depth=21), Copy()]
OUTCOMES = [Recall(), Classification(), Copy(), Recall(reverse=True), Copy(reverse=True)]
FIRST_SEED = int(sys.argv[2]) if sys.argv[2:] else 0
ROWS = [
    *((task, {}, 20) for task in [*LIST_TASKS, Classification(depth=21, noise=0.5), Copy(full_vector=True)]),
    (Copy(), {"ops": "full"}, 20),
    *((task.replace(fitness="outcome"), {}, 20) for task in OUTCOMES),
    *((task, {"search": "paper"}, 20) for task in LIST_TASKS),
    (Parity(), {"method": "trees"}, 20),
    *((task, {"method": "linear"}, 20) for task in (Recall(), Classification(), Copy())),
    *((task, {"search": search}, 50) for task in (Parity(), Sunspots()) for search in ("tuned", "paper")),
    *((task, {"method": "neat", "search": "tuned"}, 20) for task in (Recall(), Classification(), Copy())),
    (Recall(), {"method": "neat", "search": "paper"}, 20),
]

for task, settings, seeds in ROWS:
    label = " ".join([f"{task}:", *(settings.values() or ["tuned"])])
    if sys.argv[1:] and sys.argv[1] not in label:
        continue
    train(task, **settings, generations=1, seed=seeds)
    seconds, solved, proven = [], 0, 0
    for seed in range(FIRST_SEED, FIRST_SEED + seeds):
        started = time.process_time()
        record = train(task, **settings, seed=seed).record
        seconds.append(time.process_time() - started)
        solved += record["training"]["success"] >= 99
        proven += record["verdict"]["status"] == "proven"
    print(
        f"{label:<50} solved {solved}/{seeds}, proven {proven}, "
        f"CPU median {median(seconds):.2f} s, slowest {max(seconds):.2f} s",
        flush=True,
    )
