"""Simplifying in an environment, where a change may alter the actions but must lose no return."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing

from memgp.engine.objectives.stepping import play
from memgp.engine.runtime.agent import Agent
from memgp.engine.runtime.program import Program
from memgp.engine.runtime.shrinker import Shrinker
from memgp.tasks.environments.base import RewardTask, World, reaches

from ..champion import Champion
from ..returns import returns_of, reward_task
from ..verifier.verdict import verify
from .outcome import Outcome, shrunk

_QUICK_EPISODES, _VALIDATION_EPISODES, _VALIDATION_STEPS = 8, 100, 50_000
_MOST_ATTEMPTS = 20

# Where an episode is played, and its seed.
_Case = tuple[World, int]


def simplify_in_environment(champion: Champion, exact: bool, seconds: float) -> Outcome:
    from .algebra import Algebra  # sympy is slow to load, and only this needs it

    task, original = reward_task(champion), champion.agent
    with ExitStack() as stack:
        training, testing = (stack.enter_context(closing(each.open())) for each in (task.for_training(), task))
        earnings = Earnings(champion, task, training, testing)
        deadline = time.monotonic() + seconds
        shrinker = Shrinker(task, earnings.kept_on_samples, Algebra(deadline - seconds / 2).simplify, deadline)
        result, cut_short = original, False
        for _ in range(_MOST_ATTEMPTS):
            smaller, cut_short = shrunk(original, shrinker, exact), shrinker.late
            if smaller == original or earnings.kept(smaller):
                result = smaller
                break
    unchanged = result == original
    if unchanged:
        guarantee = "The same actions on any input: nothing was removed."
    else:
        guarantee = f"No less return on each of {earnings.episodes:,} episodes, the test's among them. Not proven."
        if exact:
            guarantee = f"Equal by algebra, for any real inputs. {guarantee}"
    if cut_short:
        guarantee += f" The search stopped at its limit of {seconds:g} s."
    return Outcome(result, unchanged, guarantee, verify(Champion(task, result)), shrinker.algebra)


class Earnings:
    """What the original earned: on the test's episodes, and on others such as training meets."""

    def __init__(self, champion: Champion, task: RewardTask, training: World, testing: World) -> None:
        self._task = task
        self._returns = dict(self._validation(champion._pruned, training))
        self._quick = list(self._returns)[:_QUICK_EPISODES]
        tested = returns_of(champion).returns
        self._returns |= {(testing, seed): total for seed, total in zip(task.seeds(len(tested)), tested, strict=True)}

    def _validation(self, program: Program, world: World) -> Iterator[tuple[_Case, float]]:
        steps = 0
        for count, seed in enumerate(self._task.seeds(_VALIDATION_EPISODES, 0, "validation"), 1):
            ((total,),), taken = play(world, [program], [seed])
            yield (world, seed), total
            steps += taken
            if steps >= _VALIDATION_STEPS and count >= _QUICK_EPISODES:
                return

    @property
    def episodes(self) -> int:
        return len(self._returns)

    def kept_on_samples(self, agent: Agent) -> bool:
        return self._first_loss(agent, self._quick) is None

    def kept(self, agent: Agent) -> bool:
        """On every episode. One on which it loses joins the samples."""
        case = self._first_loss(agent, list(self._returns))
        if case is not None:
            self._quick.insert(0, case)
        return case is None

    def _first_loss(self, agent: Agent, cases: list[_Case]) -> _Case | None:
        program = agent.compile(self._task).pruned()
        for world, seed in cases:
            ((total,),), _ = play(world, [program], [seed])
            if not reaches(total, self._returns[world, seed]):
                return world, seed
        return None
