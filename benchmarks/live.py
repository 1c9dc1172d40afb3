"""What does a minute of live search earn? It needs Gymnasium; MiniGrid and POPGym for their rows.

python benchmarks/live.py [--runs 5] [--first-seed 100] [--seconds 60] [NAME ...]

A run has so many CPU seconds on one core, and no target. Its champion's mean return is measured on fresh episodes, as
many as `memgp test` needs for a narrow interval.
"""

import argparse
import time
from pathlib import Path
from statistics import median

from in_parallel import each_run

from memgp.champions import Training
from memgp.engine import Settings
from memgp.tasks import load_task_file, make_task

TEST_SEED, OUT_OF_REACH = 1_000_000, 1e9
# By name, the environment's id and its options.
WORLDS = {
    "bandit": ("SwappingBandit-v0", {"read_reward": True}),
    "tiger": ("Tiger-v0", {}),
    "blackjack": ("Blackjack-v1", {}),
    "frozen-lake": ("FrozenLake-v1", {}),
    "acrobot": ("Acrobot-v1", {}),
    "heaven-and-hell": ("HeavenAndHell-v0", {}),
    "minigrid-memory": ("MiniGrid-MemoryS7-v0", {}),
    "bit-recall": ("BitRecall-v0", {}),
    "popgym-bandit": ("popgym-MultiarmedBanditEasy-v0", {"read_reward": True}),
    "popgym-noisy-cart-pole": ("popgym-NoisyPositionOnlyCartPoleEasy-v0", {}),
    "popgym-pendulum": ("popgym-PositionOnlyPendulumEasy-v0", {}),
}


def run(name, seed, seconds):
    """The mean return, half the width of its 95% interval, the steps in the environment, and the nodes."""
    identity, options = WORLDS[name]
    deadline = time.process_time() + seconds
    task = make_task(f"gym:{identity}", target=OUT_OF_REACH, **options)
    training = Training(task, Settings(seed=seed, generations=1_000_000))
    for _ in training:
        if time.process_time() > deadline:
            break
    champion = training.champion()
    score = champion.test(seed=TEST_SEED + seed)
    return score.mean_return, score.interval[1] - score.mean_return, training.environment_steps, champion.nodes


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(WORLDS))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=60)
    given = parser.parse_args()
    load_task_file(Path(__file__).with_name("small_worlds.py"))
    seeds = range(given.first_seed, given.first_seed + given.runs)
    results = each_run(run, [(name, seed, given.seconds) for name in given.names for seed in seeds])
    print("| Environment | Median return | Least | Most | Interval | Steps | Nodes |\n|---|---|---|---|---|---|---|")
    for name in given.names:
        returns, margins, steps, nodes = zip(*(next(results) for _ in seeds), strict=True)
        cells = [f"{figure:.3g}" for figure in (median(returns), min(returns), max(returns))]
        cells += [f"±{median(margins):.2g}", f"{median(steps):,.0f}", f"{median(nodes):g}"]
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
