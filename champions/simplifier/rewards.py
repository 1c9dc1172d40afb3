"""Whether a changed agent still earns what the original did, in the real environment."""

from memgp.engine.objectives.stepping import play
from memgp.engine.runtime.agent import Agent
from memgp.engine.runtime.program import Program
from memgp.tasks.environments.base import RewardTask, World, reaches

_QUICK_EPISODES, _THOROUGH_EPISODES, _THOROUGH_STEPS = 8, 200, 200_000


class Earnings:
    """A change may lose return on none of the episodes, each of which the original has played from the same seed."""

    def __init__(self, agent: Agent, task: RewardTask, world: World) -> None:
        self._task, self._world = task, world
        self._returns: dict[int, float] = {}
        program, steps = agent.compile(task).pruned(), 0
        for seed in task.seeds(_THOROUGH_EPISODES, 0, "validation"):
            ((self._returns[seed],),), taken = play(world, [program], [seed])
            steps += taken
            if steps >= _THOROUGH_STEPS and len(self._returns) >= _QUICK_EPISODES:
                break
        self._quick = list(self._returns)[:_QUICK_EPISODES]

    @property
    def episodes(self) -> int:
        return len(self._returns)

    def kept_on_samples(self, agent: Agent) -> bool:
        return self._first_loss(agent.compile(self._task).pruned(), self._quick) is None

    def kept(self, agent: Agent) -> bool:
        """On every episode. One on which it loses joins the samples."""
        seed = self._first_loss(agent.compile(self._task).pruned(), list(self._returns))
        if seed is not None:
            self._quick.insert(0, seed)
        return seed is None

    def _first_loss(self, program: Program, seeds: list[int]) -> int | None:
        for seed in seeds:
            ((total,),), _ = play(self._world, [program], [seed])
            if not reaches(total, self._returns[seed]):
                return seed
        return None
