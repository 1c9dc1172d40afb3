"""CPU time of 250 generations of `--search paper --no-stop`, against plain DEAP.

python benchmarks/against_deap.py [GENERATIONS]
"""

import sys
import time
from statistics import median

import plain_deap

from memgp.champions import train
from memgp.tasks import Classification, Copy, Recall

generations = int(sys.argv[1]) if sys.argv[1:] else 250
train(Copy(), search="paper", generations=2)  # start-up is not counted, on either side
train(Recall(), search="paper", generations=2)
for task in (Copy(), Classification(depth=21), Recall(depth=21)):
    ours = []
    for seed in range(5):
        started = time.process_time()
        train(task, search="paper", stop=False, generations=generations, seed=seed)
        ours.append(time.process_time() - started)
    started = time.process_time()
    best = plain_deap.run(task, 0, generations)
    theirs = time.process_time() - started
    print(
        f"{task}: memgp {median(ours):.2f} s (median of 5 seeds, slowest {max(ours):.2f}), "
        f"plain DEAP {theirs:.0f} s (fitness {best:.0f}), {theirs / median(ours):.0f} times",
        flush=True,
    )
