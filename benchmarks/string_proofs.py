"""How many champions that chose their memory are proven on five string tasks, and how long `verify` takes.

python benchmarks/string_proofs.py [FIRST_SEED]    20 seeds, from 100 unless you name another
"""

import sys
import time
from collections import Counter
from statistics import median

from memgp.champions import train, verify
from memgp.tasks import make_task

SEEDS = 20
TASKS = ("even-pairs", "parity-check", "cycle-navigation", "reverse-string", "duplicate-string")

first_seed = int(sys.argv[1]) if sys.argv[1:] else 100
train(make_task("parity-check"))
print("| Task | Proven | Unknown | Fails | `train`, median | `verify`, median | `verify`, slowest |")
print("|---|---|---|---|---|---|---|")
for name in TASKS:
    verdicts: Counter[str] = Counter()
    training_seconds, verify_seconds = [], []
    for seed in range(first_seed, first_seed + SEEDS):
        started = time.process_time()
        champion = train(make_task(name), seed=seed)
        trained = time.process_time()
        verdicts[verify(champion).status] += 1
        training_seconds.append(trained - started)
        verify_seconds.append(time.process_time() - trained)
    counts = [str(verdicts[status]) for status in ("proven", "unknown", "fails")]
    seconds = [f"{value:.2f} s" for value in (median(training_seconds), median(verify_seconds), max(verify_seconds))]
    print(f"| `{name}` | {' | '.join(counts + seconds)} |", flush=True)
