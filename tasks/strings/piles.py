"""Machines that answer a string task with one stack or queue. `verify` runs an agent in lock step with them."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from ..episode import Step

_ASKING = "asking"


class PileMove(NamedTuple):
    """A step on which the machine may pop, and then pushes `push` unless that is None."""

    step: Step
    to: Hashable
    pop: bool
    push: Hashable


class PileMachine(NamedTuple):
    """`moves(place, top)` gives the steps that can follow. The first place is None, as is the top of an empty pile."""

    kind: str
    moves: Callable[[Hashable, Any], Iterator[PileMove]]

    @property
    def newest_leaves_first(self) -> bool:
        return self.kind == "stack"


def reversing(alphabet: Sequence[int]) -> PileMachine:
    """Push each symbol, and pop one for each answer."""

    def moves(place: Hashable, top: int | None) -> Iterator[PileMove]:
        if place != _ASKING:
            yield from (PileMove(_reading(symbol), None, False, symbol) for symbol in alphabet)
        if top is not None:
            yield PileMove(_asking(top), _ASKING, True, None)

    return PileMachine("stack", moves)


def repeating(alphabet: Sequence[int], times: int) -> PileMachine:
    """Push each symbol. Each answer goes from the front to the back, with a count of how often it was given."""

    def moves(place: Hashable, top: tuple[int, int] | None) -> Iterator[PileMove]:
        if place != _ASKING:
            yield from (PileMove(_reading(symbol), None, False, (symbol, 0)) for symbol in alphabet)
        if top is not None and top[1] < times:
            symbol, given = top
            yield PileMove(_asking(symbol), _ASKING, True, (symbol, given + 1))

    return PileMachine("queue", moves)


def _reading(symbol: int) -> Step:
    return Step((float(symbol), 0.0))


def _asking(answer: int) -> Step:
    return Step((0.0, 1.0), answer=float(answer))
