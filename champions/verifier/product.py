"""The product of an agent's states and a task's state machine, explored one string length at a time."""

import math
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from memgp.tasks import Episode
from memgp.tasks.episode import Move
from memgp.tasks.strings import MachineTask

from .automaton import Automaton
from .exploring import explore
from .state_space import START, StateSpace

_Pair = tuple[Hashable, int]


class Product(NamedTuple):
    """Every string up to the length `covered` is right. If `closed`, longer ones reach no new pair of states."""

    closed: bool
    covered: int
    failing: Episode | None = None


def product_of(task: MachineTask, space: StateSpace, most_steps: int, longest: int | None = None) -> Product:
    """A failing string is a shortest one. No string longer than `longest` is looked at."""
    automaton = Automaton(task, most_steps)

    def moves_from(pair: _Pair) -> Iterator[tuple[Move, _Pair | None]]:
        place, state = pair
        moves = automaton.moves(place)
        for move, response in zip(
            moves, space.respond(state, [tuple(move.step.inputs) for move in moves]), strict=True
        ):
            if math.isnan(move.step.answer):
                yield move, (move.to, response.state)
            elif response.output != move.step.answer:
                yield move, None

    # The step that asks comes on top of a string's symbols.
    start: _Pair = (None, START)
    found = explore(start, moves_from, None if longest is None else longest + 1)
    if found.mistake:
        episode = task.episode_with([int(move.step.inputs[0]) for move in found.mistake[:-1]])
        return Product(False, episode.size - 1, episode)
    return Product(found.closed, max(0, found.depth - 1))
