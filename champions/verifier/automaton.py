"""The task's side of an exploration: its places, and the moves between them."""

from collections.abc import Hashable
from itertools import islice

from memgp.tasks import Task
from memgp.tasks.episode import Move

from .effort import OverBudget


class Automaton:
    """A task's moves, with a budget for how many may be taken. Ask `trust.py` first whether they count."""

    def __init__(self, task: Task, most_steps: int) -> None:
        self._task, self._steps_left = task, most_steps
        self._known: dict[tuple[Hashable, int | None], list[Move]] = {}

    def moves(self, place: Hashable, size: int | None = None) -> list[Move]:
        if (place, size) not in self._known:
            self._known[place, size] = list(islice(self._task.moves(place, size), self._steps_left + 1))
        moves = self._known[place, size]
        self._steps_left -= len(moves)
        if self._steps_left < 0:
            raise OverBudget
        return moves
