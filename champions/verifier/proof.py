"""The proof: every state that agent and task can reach together, at any size, is free of mistakes."""

import math
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from memgp.engine.memories.bid_list_proofs import Spares, spares_after
from memgp.engine.runtime.layout import Layout
from memgp.tasks import Task
from memgp.tasks.episode import Move

from .automaton import Automaton
from .effort import Effort
from .exploring import explore
from .noise import Noise
from .state_space import START, Response, StateSpace

_Node = tuple[Hashable, int, Spares]


class Proof(NamedTuple):
    """`obstacle` says why there is no proof, and is empty if there is one. `closed`: no move tried was wrong.

    `longest` is the greatest size that the proof covers, if there is one.
    """

    obstacle: str = ""
    closed: bool = False
    longest: int | None = None


def prove(task: Task, space: StateSpace, noise: Noise, effort: Effort) -> Proof:
    automaton = Automaton(task, effort.proof_steps)

    def ends(move: Move) -> tuple[float, ...]:
        return (move.held or 0.0,) if space.layout.ends else ()

    def moves_from(node: _Node) -> Iterator[tuple[Move, _Node | None]]:
        place, state, spares = node
        moves = automaton.moves(place)
        if task.noise_bound:
            moves = [filled for move in moves for filled in noise.fill(move, ends(move))]
        rows = [(*move.step.inputs, *ends(move)) for move in moves]
        for move, response in zip(moves, space.respond(state, rows), strict=True):
            successors = _successors(task, space.layout, move, response, spares)
            if not successors:
                yield move, None
            for after in successors:
                yield move, (move.to, response.state, after)

    start: _Node = (None, START, Spares())
    found = explore(start, moves_from)
    if found.mistake:  # the moves include some that cannot happen, so this is no failure yet
        return Proof("The agent departs from the teacher in a way that the proof does not cover")
    if not found.closed:
        return Proof(f"The states did not close within {effort.states:,} states or {effort.proof_steps:,} steps")
    if not noise.exhaustive:
        return Proof("Not every noise value could be settled: the agent has a state, or bids too close to part", True)
    return Proof(closed=True)


def _successors(task: Task, layout: Layout, move: Move, response: Response, spares: Spares) -> list[Spares]:
    """What the list's spare items may be after the step; nothing if a mistake cannot be ruled out."""
    step = move.step
    if not layout.bid_list:
        right = math.isnan(step.answer) or abs(response.output - step.answer) <= task.tolerance
        return [spares] if right else []
    if task.judges_actions:
        return [spares] if response.action == step.action else []
    return spares_after(layout.bid_list, spares, response.action, step.action, empty=move.held is None)
