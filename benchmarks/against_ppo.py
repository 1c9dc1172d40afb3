"""Returns on three POPGym environments, beside sb3-contrib's RecurrentPPO at the same CPU time and 100 times it.

python benchmarks/against_ppo.py [--seed N] [--most-seconds S] [--evaluations N] [NAME ...]

It needs popgym and sb3-contrib, which memgp does not. Both learners have one thread, and are scored in the real
environment on the same 100 fresh seeds. Start-up and scoring are not timed. memgp's steps include its recording, which
replays each seed once for each action; PPO sees each episode once.
"""

import argparse
import os
import time
from functools import partial
from importlib.metadata import version

for variable in ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

import gymnasium  # noqa: E402
import numpy as np  # noqa: E402
import popgym  # noqa: E402, F401
import torch  # noqa: E402
from sb3_contrib import RecurrentPPO  # noqa: E402
from stable_baselines3.common.callbacks import BaseCallback  # noqa: E402
from stable_baselines3.common.vec_env import DummyVecEnv  # noqa: E402

from memgp.champions import Training  # noqa: E402
from memgp.engine import Settings  # noqa: E402
from memgp.tasks import make_task  # noqa: E402

NAMES = ("RepeatFirstEasy", "RepeatPreviousEasy", "CountRecallEasy")
TARGET, EPISODES, LONGER = 0.99, 100, 100
# Its defaults solve neither Repeat environment in 300 s, and these solve both.
ENVIRONMENTS = 16
SMALL = {
    "batch_size": 512,
    "n_epochs": 4,
    "learning_rate": 0.002,
    "gamma": 0.9,
    "policy_kwargs": {"lstm_hidden_size": 64, "net_arch": [64]},
}


def flattened(name):
    return gymnasium.wrappers.FlattenObservation(gymnasium.make(f"popgym-{name}-v0"))


def evolve(task, settings):
    """The returns, the CPU seconds and the environment steps."""
    started = time.process_time()
    training = Training(task, settings)
    for _ in training:
        pass
    seconds, champion = time.process_time() - started, training.champion()
    return champion.test(EPISODES).returns, seconds, champion.record["training"]["environment_steps"]


def returns_of(model, name, seeds):
    """The episodes run side by side, with the policy's likeliest action."""
    environments = [flattened(name) for _ in seeds]
    observations = np.array([each.reset(seed=seed)[0] for each, seed in zip(environments, seeds, strict=True)])
    totals, going, state = np.zeros(len(seeds)), set(range(len(seeds))), None
    while going:
        actions, state = model.predict(observations, state, deterministic=True)
        for index in sorted(going):
            observations[index], reward, terminated, truncated, _ = environments[index].step(int(actions[index]))
            totals[index] += reward
            if terminated or truncated:
                going.remove(index)
    return totals


class Readings(BaseCallback):
    """Scores the model at the first update that ends past each time, so PPO gets a little more than its share."""

    def __init__(self, name, seeds, times):
        super().__init__()
        self.name, self.seeds, self.times = name, seeds, list(times)
        self.started = time.process_time()

    def _on_rollout_start(self):
        seconds = time.process_time() - self.started
        while self.times and seconds >= self.times[0][1]:
            label, _ = self.times.pop(0)
            report(self.name, label, returns_of(self.model, self.name, self.seeds), seconds, self.model.num_timesteps)
        self.started = time.process_time() - seconds

    def _on_step(self):
        return bool(self.times)


def report(name, learner, returns, seconds, steps):
    spread = f"{np.mean(returns):.3f} ± {np.std(returns):.3f}"
    print(f"| {name} | {learner} | {spread} | {seconds:.1f} | {steps:,} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=NAMES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--most-seconds", type=float, default=600, help="for PPO on each environment")
    parser.add_argument("--evaluations", type=int, help="memgp's budget, if not its default")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    print(", ".join(f"{name} {version(name)}" for name in ("sb3-contrib", "torch", "popgym", "gymnasium")))
    print("| Environment | Learner | Return | CPU s | Environment steps |\n|---|---|---|---|---|")
    for name in arguments.names:
        task = make_task(f"gym:popgym-{name}-v0", target=TARGET)
        evolve(task, Settings(seed=arguments.seed + 1, generations=2))  # loads the kernels
        returns, seconds, steps = evolve(task, Settings(seed=arguments.seed, evaluations=arguments.evaluations))
        report(name, "memgp", returns, seconds, steps)
        longer = f"PPO, {LONGER} times" if LONGER * seconds <= arguments.most_seconds else "PPO, at its time limit"
        times = [("PPO, the same time", seconds), (longer, max(seconds, min(LONGER * seconds, arguments.most_seconds)))]
        environments = DummyVecEnv([partial(flattened, name)] * ENVIRONMENTS)
        model = RecurrentPPO("MlpLstmPolicy", environments, seed=arguments.seed, device="cpu", **SMALL)
        model.learn(10**12, Readings(name, task.seeds(EPISODES), times))


main()
