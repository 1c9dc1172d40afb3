"""How many `tuned` champions are proven on classification at depth 21 with noise 0.5, and how long `verify` takes.

python benchmarks/noise_proofs.py [FIRST_SEED]    20 seeds, from 100 unless you name another
"""

import sys
import time
from collections import Counter
from statistics import median

from memgp.champions import train, verify
from memgp.tasks import Classification

SEEDS = 20

task = Classification(depth=21, noise=0.5)
first_seed = int(sys.argv[1]) if sys.argv[1:] else 100
train(task, generations=1)
verdicts: Counter[str] = Counter()
training_seconds, verify_seconds = [], []
for seed in range(first_seed, first_seed + SEEDS):
    started = time.process_time()
    champion = train(task, seed=seed)
    trained = time.process_time()
    status = verify(champion).status
    training_seconds.append(trained - started)
    verify_seconds.append(time.process_time() - trained)
    verdicts[status] += 1
    print(f"seed {seed}: {status} after {champion.record['training']['generations']} generations", flush=True)
print(f"proven {verdicts['proven']}, unknown {verdicts['unknown']}, fails {verdicts['fails']}, of {SEEDS}")
for name, seconds in (("train", training_seconds), ("verify", verify_seconds)):
    print(f"{name}: CPU median {median(seconds):.3f} s, slowest {max(seconds):.3f} s")
