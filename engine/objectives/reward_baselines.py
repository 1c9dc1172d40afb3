"""What acting without thought earns: a random policy, and the best constant action."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from memgp.tasks.environments.base import Actor, BrokenEnvironment, RewardTask, World, always

from .returns import Returns
from .stepping import rewards_of

# Each baseline takes about as many steps as the champion's test did, and at most these.
_MOST_STEPS = 20_000
# A baseline may never end an episode that the champion does. It is given up after so many steps, or ten times as many
# as the champion takes.
_PATIENCE = 2_000


class Baselines(NamedTuple):
    """One is None if it breaks the environment or does not end its episodes. `outputs` are the constant action's."""

    random: Returns | None
    constant: Returns | None
    outputs: list[float] | None


class _Unplayable(Exception):
    pass


def baselines_beside(task: RewardTask, tested: Returns, seed: int = 0) -> Baselines:
    """On the first seeds of that test. The constant action is chosen on other seeds."""
    seeds = task.seeds(tested.episodes, seed)
    with closing(task.open()) as world:
        player = _Player(task, world, tested)
        outputs = player.best_constant(task.seeds(tested.episodes, seed, "validation"))
        constant = None if outputs is None else player.measure(lambda _: always(outputs), seeds)
        return Baselines(player.measure(task.random_actor, seeds), constant, outputs if constant else None)


class _Player:
    def __init__(self, task: RewardTask, world: World, tested: Returns) -> None:
        self._task, self._world = task, world
        self._budget = min(tested.steps, _MOST_STEPS)
        self._longest = max(_PATIENCE, 10 * tested.steps // tested.episodes)
        self._steps = 0

    def measure(self, actor_for: Callable[[int], Actor], seeds: Sequence[int]) -> Returns | None:
        returns: list[float] = []
        last_step = self._steps + self._budget
        try:
            for seed in seeds:
                returns.append(self._total(actor_for(seed), seed))
                if self._steps >= last_step and len(returns) > 1:
                    break
        except _Unplayable:
            return None
        return Returns.of(self._task, returns)

    def best_constant(self, seeds: Sequence[int]) -> list[float] | None:
        """All play the same seeds. Whenever half of the steps that are left are spent, the worse half drops out."""
        earned: dict[tuple[float, ...], list[float]] = {
            tuple(outputs): [] for outputs in self._task.spaces.actions.constant_outputs()
        }
        last_step = self._steps + self._budget
        next_cut = self._steps + self._budget // 2
        for seed in seeds:
            for outputs in list(earned):
                try:
                    earned[outputs].append(self._total(always(outputs), seed))
                except _Unplayable:
                    del earned[outputs]
            earned = dict(sorted(earned.items(), key=lambda item: -fmean(item[1])))
            if self._steps >= next_cut:
                earned = dict(islice(earned.items(), math.ceil(len(earned) / 2)))
                next_cut = (self._steps + last_step) // 2
            if len(earned) <= 1 or self._steps >= last_step:
                break
        return next(map(list, earned), None)

    def _total(self, actor: Actor, seed: int) -> float:
        try:
            rewards = list(islice(rewards_of(self._world, actor, seed), self._longest + 1))
        except BrokenEnvironment:
            raise _Unplayable from None
        self._steps += len(rewards)
        if len(rewards) > self._longest:
            raise _Unplayable
        return math.fsum(rewards)
