"""What every task with rewards is: spaces, a target, and a world that can be opened and stepped."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import ClassVar, Protocol, Self

import numpy as np

from ..episode import Episode, Floats
from ..errors import InputError
from ..lexicon import Alphabet, Lexicon
from ..options import Option, option
from ..task import STREAMS, Purpose, Task, stream_of
from ..teacher import Action
from .spaces import Spaces

MAX_EPISODE_STEPS = 100_000
# A return is a sum of rounded numbers: 51 rewards of 1/51 must reach a target of 1.
_SLACK = 1e-6
_MOST_SYMBOLS = 4096

# From a row of inputs to the outputs. It may remember, so each episode needs a new one.
Actor = Callable[[list[float]], Sequence[float]]


class BrokenEnvironment(InputError):
    """An environment cannot be made, or did something that none may."""


class World(Protocol):
    """An environment in an agent's terms."""

    def reset(self, seed: int) -> list[float]:
        """Begin an episode, and give the first inputs."""

    def step(self, outputs: Sequence[float]) -> tuple[list[float], float, bool]:
        """The next inputs, the reward, and whether the episode has ended."""

    def close(self) -> None: ...


class Rollout(Episode):
    """An episode as one agent met it. `outputs` has a row for each step, and `seed` began it."""

    rewards: Floats

    def __init__(
        self, rows: list[list[float]], outputs: list[Sequence[float]], rewards: list[float], seed: int
    ) -> None:
        steps = len(rows)
        actions, answers = np.full(steps, int(Action.NO_OP)), np.full(steps, math.nan)
        super().__init__(np.array(rows, float), np.zeros(steps), actions, answers, steps)
        self.outputs, self.rewards, self.seed = np.array(outputs, float), np.array(rewards, float), seed

    @property
    def total(self) -> float:
        """The return."""
        return math.fsum(self.rewards.tolist())

    def equals(self, other: "Rollout") -> bool:
        return np.array_equal(self.inputs, other.inputs) and np.array_equal(self.rewards, other.rewards)


def always(outputs: Sequence[float]) -> Actor:
    return lambda row: outputs


def roll_out(world: World, actor: Actor, seed: int) -> Rollout:
    rows, outputs, rewards = [], [], []
    row, ended = world.reset(seed), False
    while not ended:
        rows.append(row)
        outputs.append(actor(row))
        row, reward, ended = world.step(outputs[-1])
        rewards.append(reward)
    return Rollout(rows, outputs, rewards, seed)


def reaches(total: float, goal: float) -> bool:
    return total >= goal - _SLACK * max(1.0, abs(goal))


class RewardTask(Task):
    """Its episodes depend on the agent, so `episodes` gives those of one that acts at random."""

    wants = "reward"
    usual_memory = "auto"
    # What the discrete actions are called, if they have names.
    action_names: ClassVar[tuple[str, ...]] = ()
    # Whether each episode can and must reach the goal, so that one that does not is a failure. Else only the mean must.
    goal_binds_each_episode: ClassVar[bool] = False

    target: float | None = option(None, "The mean return that counts as solved")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.target is not None:
            object.__setattr__(self, "target", Option(0.0).read("target", self.target))

    @property
    def spaces(self) -> Spaces:
        raise NotImplementedError

    def open(self) -> World:
        raise NotImplementedError

    @property
    def threshold(self) -> float | None:
        """The return that the environment itself calls solved."""
        return None

    @property
    def goal(self) -> float | None:
        """The mean return that counts as solved, if any does."""
        return self.threshold if self.target is None else self.target

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.spaces.inputs

    @property
    def lexicon(self) -> Lexicon:
        """An observation's whole numbers are its symbols, so that a rule can be guarded on one with few values."""
        declared = [reading.values for reading in self.spaces.readings]
        alphabets = [Alphabet(values if values and not values[_MOST_SYMBOLS:] else None) for values in declared]
        return Lexicon((*alphabets, Alphabet()) if self.spaces.reads_reward else tuple(alphabets))

    @property
    def class_count(self) -> int | None:
        return self.spaces.actions.count

    @property
    def output_count(self) -> int:
        return self.spaces.actions.outputs

    def for_training(self) -> Self:
        """The task as a search may meet it."""
        return self

    def size_of(self, episode: Rollout) -> int:
        """The episode's value of `size_option`, or else its steps."""
        return len(episode)

    def seeds(self, count: int, seed: int = 0, purpose: Purpose = "test") -> list[int]:
        """What `reset` is given. Each purpose has its own remainder, so a test never meets what was trained on."""
        drawn = stream_of(purpose, seed).integers(2**31 // len(STREAMS), size=count)
        seeds: list[int] = (drawn * len(STREAMS) + STREAMS[purpose]).tolist()
        return seeds

    def random_actor(self, seed: int) -> Actor:
        # An environment draws from the seed itself, and the same draws would let this actor foresee it.
        rng, actions = np.random.default_rng([seed, 1]), self.spaces.actions
        return lambda row: actions.random_outputs(rng)

    def episode(self, rng: np.random.Generator) -> Episode:
        return next(self.episodes(1, int(rng.integers(2**62))))

    def episodes(self, count: int, seed: int = 0, purpose: Purpose = "test") -> Iterator[Episode]:
        source = self if purpose == "test" else self.for_training()
        with closing(source.open()) as world:
            for start in self.seeds(count, seed, purpose):
                yield roll_out(world, self.random_actor(start), start)

    def from_rows(self, rows: Floats) -> Episode:
        raise InputError(
            f"{self.name} reacts to the agent, so it takes no typed sequence. Choose an episode by its seed."
        )

    def action_notes(self, place: int, output: float) -> list[str]:
        """How the output in that place becomes its part of the action, unless it is taken as it is."""
        actions = self.spaces.actions
        taken = actions.numbers([output] * actions.outputs)[place]
        if self.action_names:
            return [f"the actions are {', '.join(f'{at} {name}' for at, name in enumerate(self.action_names))}"]
        return [] if taken == output else [f"in the action space, {output:.4g} becomes {taken:.4g}"]

    def show_action(self, outputs: Sequence[float]) -> str:
        numbers = self.spaces.actions.numbers(outputs)
        if self.action_names:
            return self.action_names[int(numbers[0])]
        return " ".join(f"{number + 0.0:.4g}" for number in numbers)


def as_reward_task(task: Task) -> RewardTask:
    if not isinstance(task, RewardTask):
        raise InputError(f"{task.name} gives no rewards.")
    return task
