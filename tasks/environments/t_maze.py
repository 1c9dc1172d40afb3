"""Bakker's T-maze: see a cue, walk a corridor, and turn where the cue pointed."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from ..options import Span, option
from .base import RewardTask, Rollout
from .spaces import Choice, Reading, Spaces

NORTH, EAST, SOUTH, WEST = range(4)
WIN, LOSS, BUMP = 1.0, -1.0, -0.01
MAX_TRAIN_CORRIDOR = 40
# An episode ends when the agent has taken this many steps more than it needs.
SPARE_STEPS = 5

_MOVES = Choice(4)
_SPACES = Spaces((Reading("cue", (0,), range(-1, 2)), Reading("junction", (1,), range(2))), _MOVES)


class Place(NamedTuple):
    """`x` runs from 0 at the start to `corridor` at the junction. `arm` is 1 in the north arm and -1 in the south."""

    x: int
    arm: int = 0


class Walk(NamedTuple):
    """An episode for a picture. `places[i]` is where the agent is before step i, and the last is where it ends."""

    corridor: int
    rewarded_arm: int
    places: list[Place]


class Maze:
    def __init__(self, corridors: Span) -> None:
        self._corridors = corridors

    def reset(self, seed: int) -> list[float]:
        # Seeds that differ in their last bits alone must give unrelated mazes.
        mixed = (seed + 1) * 0x9E3779B97F4A7C15 % 2**64
        mixed = (mixed ^ mixed >> 31) * 0xBF58476D1CE4E5B9 % 2**64 >> 24
        low, high = self._corridors
        self.corridor = low + mixed // 2 % (high - low + 1)
        self.rewarded_arm = 1 if mixed % 2 else -1
        self.x, self.arm = 0, 0
        self._steps_left = self.corridor + 1 + SPARE_STEPS
        return [float(self.rewarded_arm), 0.0]

    def step(self, outputs: Sequence[float]) -> tuple[list[float], float, bool]:
        move, reward = _MOVES.index(outputs[0]), 0.0
        if move == EAST and self.x < self.corridor:
            self.x += 1
        elif move == WEST and self.x > 0:
            self.x -= 1
        elif move in (NORTH, SOUTH) and self.x == self.corridor:
            self.arm = 1 if move == NORTH else -1
            return [0.0, 0.0], WIN if self.arm == self.rewarded_arm else LOSS, True
        else:
            reward = BUMP
        self._steps_left -= 1
        return [0.0, float(self.x == self.corridor)], reward, not self._steps_left

    @property
    def timed_out(self) -> bool:
        return not self._steps_left

    def close(self) -> None:
        pass


class TMaze(RewardTask):
    """The first step's cue is 1 or -1. Walk east to the junction, then go north on 1 and south on -1.

    The right arm gives 1, the wrong arm -1, and a bump into a wall -0.01.
    """

    name = "t-maze"
    size_option = "corridor"
    action_names = ("north", "east", "south", "west")
    goal_binds_each_episode = True
    spaces = _SPACES
    threshold = WIN

    corridor: Span = option(Span(41, 500), "Steps to the junction in a test", 1, 50_000)
    train_corridor: Span = option(
        Span(1, MAX_TRAIN_CORRIDOR), "Steps to the junction in training", 1, MAX_TRAIN_CORRIDOR
    )

    @property
    def training_limit(self) -> int:
        return self.train_corridor.high

    def for_training(self) -> Self:
        return self.replace(corridor=self.train_corridor)

    def open(self) -> Maze:
        return Maze(self.corridor)

    def size_of(self, episode: Rollout) -> int:
        return self.walk(episode).corridor

    def walk(self, episode: Rollout) -> Walk:
        maze = self.open()
        maze.reset(episode.seed)
        places = [Place(0)]
        for outputs in episode.outputs.tolist():
            maze.step(outputs)
            places.append(Place(maze.x, maze.arm))
        return Walk(maze.corridor, maze.rewarded_arm, places)
