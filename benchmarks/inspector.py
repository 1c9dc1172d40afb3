"""Time of `verify` and `simplify` after start-up, and the sizes that `simplify` reaches.

python benchmarks/inspector.py [FOLDER]    the folder holds the pickles of the thesis's scripts
"""

import sys
import time
from itertools import count
from pathlib import Path
from statistics import median

from memgp.champions import Champion, import_champions, load, simplify, train, verify
from memgp.engine.papers.trees.team import Team
from memgp.tasks import Classification, Copy, Recall

FILES = {
    "recall-21-div": Recall(depth=21, left=-1),
    "recall-21-full": Recall(depth=21, left=-1),
    "classification-21-div": Classification(depth=21),
    "copy-div": Copy(),
    "copy-full": Copy(),
}


def timed(function, champion):
    started = time.perf_counter()
    return function(champion), time.perf_counter() - started


def bloated(task, ops):
    """A champion whose `push` tree is padded to 300 nodes or more with other runs' trees."""
    trees = train(task, search="paper", ops=ops).agent.to_data()
    others = (train(task, search="paper", ops=ops, seed=seed).agent.to_data() for seed in count(1))
    pieces = (text for team in others for text in team.values())
    while Team.from_data({"push": trees["push"]}, task).size < 300:
        first, second = next(pieces), next(pieces)
        trees["push"] = f"sub(add({trees['push']}, add({first}, {second})), add({second}, {first}))"
    return Champion(task, Team.from_data(trees, task))


simplify(load("thesis-4.5"))
for name, task in FILES.items() if sys.argv[1:] else ():
    champions = import_champions(Path(sys.argv[1], f"{name}.pickle"), task)
    verified = [timed(verify, champion)[1] for champion in champions]
    working = [champion for champion in champions if champion.test().success == 100]
    results, seconds = zip(*(timed(simplify, champion) for champion in working), strict=True)
    print(
        f"{name}: {len(working)} of {len(champions)} work; verify at most {max(verified):.2f} s; median nodes "
        f"{median(r.nodes_before for r in results):g} → {median(r.nodes_after for r in results):g}, "
        f"in at most {max(seconds):.2f} s",
        flush=True,
    )
# The largest champions of the `thesis` study.
for task, ops, seed in [(Classification(depth=6), "full", 8), *((Copy(full_vector=True), "div", s) for s in (7, 11))]:
    result, seconds = timed(simplify, train(task, search="paper", ops=ops, seed=seed))
    print(f"{task}, {ops}, as evolved: {result.nodes_before} → {result.nodes_after} in {seconds:.2f} s")
for task, ops in [(Recall(), "div"), (Classification(), "div"), (Copy(), "div"), (Copy(), "full")]:
    result, seconds = timed(simplify, bloated(task, ops))
    print(f"{task}, {ops}, with a 300-node tree: {result.nodes_before} → {result.nodes_after} in {seconds:.2f} s")
