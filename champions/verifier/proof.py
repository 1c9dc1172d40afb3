"""The proof: every state that agent and task can reach together, at any size, is free of mistakes."""

import math
from collections.abc import Hashable
from typing import NamedTuple

from memgp.engine.memories.bid_list_proofs import Spares, spares_after
from memgp.engine.runtime.layout import Layout
from memgp.tasks import Task
from memgp.tasks.episode import Move

from .automaton import Automaton
from .effort import Effort, OverBudget
from .noise import Noise
from .state_space import START, Response, StateSpace


class Proof(NamedTuple):
    """`obstacle` says why there is no proof, and is empty if there is one. `closed`: no move tried was wrong."""

    obstacle: str = ""
    closed: bool = False


def prove(task: Task, space: StateSpace, noise: Noise, effort: Effort) -> Proof:
    try:
        closed = _closes_without_mistake(task, space, Automaton(task, effort.proof_steps), noise)
    except OverBudget:
        return Proof(f"The states did not close within {effort.states:,} states or {effort.proof_steps:,} steps")
    if not closed:
        return Proof("The agent departs from the teacher in a way that the proof does not cover")
    if not noise.exhaustive:
        return Proof("Not every noise value could be settled: the agent has a state, or bids too close to part", True)
    return Proof(closed=True)


def _closes_without_mistake(task: Task, space: StateSpace, automaton: Automaton, noise: Noise) -> bool:
    """False means only that a mistake could not be ruled out. Raises OverBudget if the states do not close."""
    reads_head = bool(space.layout.ends)

    def ends(move: Move) -> tuple[float, ...]:
        return (move.held or 0.0,) if reads_head else ()

    start: tuple[Hashable, int, Spares] = (None, START, Spares())
    seen, pending = {start}, [start]
    for place, state, spares in pending:
        moves = automaton.moves(place)
        if task.noise_bound:
            moves = [filled for move in moves for filled in noise.fill(move, ends(move))]
        rows = [(*move.step.inputs, *ends(move)) for move in moves]
        for move, response in zip(moves, space.respond(state, rows), strict=True):
            successors = _successors(task, space.layout, move, response, spares)
            if not successors:
                return False
            for node in [(move.to, response.state, after) for after in successors]:
                if node not in seen:
                    seen.add(node)
                    pending.append(node)
    return True


def _successors(task: Task, layout: Layout, move: Move, response: Response, spares: Spares) -> list[Spares]:
    """What the list's spare items may be after the step; nothing if a mistake cannot be ruled out."""
    step = move.step
    if not layout.bid_list:
        right = math.isnan(step.answer) or abs(response.output - step.answer) <= task.tolerance
        return [spares] if right else []
    if task.judges_actions:
        return [spares] if response.action == step.action else []
    return spares_after(layout.bid_list, spares, response.action, step.action, empty=move.held is None)
