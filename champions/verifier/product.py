"""The product of an agent's states and a task's state machine, explored one string length at a time."""

import math
from collections.abc import Hashable
from itertools import count
from typing import NamedTuple

from memgp.tasks import Episode
from memgp.tasks.episode import Move
from memgp.tasks.strings import MachineTask

from .automaton import Automaton
from .effort import OverBudget
from .state_space import START, StateSpace

_Pair = tuple[Hashable, int]


class Product(NamedTuple):
    """Every string up to the length `covered` is right. If `closed`, longer ones reach no new pair of states."""

    closed: bool
    covered: int
    failing: Episode | None = None


def explore(task: MachineTask, space: StateSpace, most_steps: int, longest: int | None = None) -> Product:
    """Breadth first, so a failing string is a shortest one. No string longer than `longest` is looked at."""
    automaton = Automaton(task, most_steps)
    came_from: dict[_Pair, tuple[_Pair, Move]] = {}
    pairs: list[_Pair] = [(None, START)]
    for length in count():
        if not pairs:
            return Product(True, length - 1)
        reached: list[_Pair] = []
        try:
            for pair in pairs:
                moves = automaton.moves(pair[0])
                responses = space.respond(pair[1], [tuple(move.step.inputs) for move in moves])
                for move, response in zip(moves, responses, strict=True):
                    after = move.to, response.state
                    if _asks(move):
                        if response.output != move.step.answer:
                            episode = task.episode_with(_string_to(pair, came_from))
                            return Product(False, episode.size - 1, episode)
                    elif after not in came_from:
                        came_from[after] = pair, move
                        reached.append(after)
        except OverBudget:
            return Product(False, max(0, length - 1))
        if length == longest:
            break
        pairs = reached
    return Product(False, length)


def _asks(move: Move) -> bool:
    return not math.isnan(move.step.answer)


def _string_to(pair: _Pair, came_from: dict[_Pair, tuple[_Pair, Move]]) -> list[int]:
    string = []
    while pair in came_from:
        pair, move = came_from[pair]
        string.append(int(move.step.inputs[0]))
    return string[::-1]
