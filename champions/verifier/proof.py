"""The proof: every state that agent and task can reach together, at any size, is free of mistakes."""

import math
from collections.abc import Hashable
from typing import NamedTuple

from memgp.tasks import Action, Task
from memgp.tasks.episode import Move

from .effort import Effort
from .machine import START, Automaton, Machine, OverBudget, Response
from .noise import Noise

# A count of spare items that stands for "this many or more".
_MANY = 32

Spares = tuple[int, int]


class Proof(NamedTuple):
    """`obstacle` says why there is no proof, and is empty if there is one. `closed`: no move tried was wrong."""

    obstacle: str = ""
    closed: bool = False


def prove(task: Task, machine: Machine, noise: Noise, effort: Effort) -> Proof:
    try:
        closed = _closes_without_mistake(task, machine, Automaton(task, effort.proof_steps), noise)
    except OverBudget:
        return Proof(f"The states did not close within {effort.states:,} states or {effort.proof_steps:,} steps")
    if not closed:
        return Proof("The agent departs from the teacher in a way that the proof does not cover")
    if not noise.exhaustive:
        return Proof("Not every noise value could be settled: the agent has a state, or bids too close to part", True)
    return Proof(closed=True)


def _closes_without_mistake(task: Task, machine: Machine, automaton: Automaton, noise: Noise) -> bool:
    """False means only that a mistake could not be ruled out. Raises OverBudget if the states do not close."""
    reads_head = bool(task.list_ends)

    def ends(move: Move) -> tuple[float, ...]:
        return (move.held or 0.0,) if reads_head else ()

    start: tuple[Hashable, int, Spares] = (None, START, (0, 0))
    seen, pending = {start}, [start]
    for place, state, spares in pending:
        moves = automaton.moves(place)
        if task.noise_bound:
            moves = [filled for move in moves for filled in noise.fill(move, ends(move))]
        rows = [(*move.step.inputs, *ends(move)) for move in moves]
        for move, response in zip(moves, machine.respond(state, rows), strict=True):
            successors = _spares_after(task, move, response, spares)
            if not successors:
                return False
            for node in [(move.to, response.state, after) for after in successors]:
                if node not in seen:
                    seen.add(node)
                    pending.append(node)
    return True


def _spares_after(task: Task, move: Move, response: Response, spares: Spares) -> list[Spares]:
    """Keep the invariant that makes every answer right, or give nothing.

    The invariant: the agent's list is the teacher's, with some spare items before it and some behind it.
    """
    wanted, action, (before, behind) = move.step.action, response.action, spares
    if not task.uses_list:
        right = math.isnan(move.step.answer) or abs(response.output - move.step.answer) <= task.tolerance
        return [spares] if right else []
    if task.judges_actions:
        return [spares] if action == wanted else []
    empty, pops = move.held is None, action in (Action.POP_HEAD, Action.POP_TAIL)
    if task.answer == "head_sign":
        # The teacher's items are all alike, so either pop serves. A spare item would be read as the head.
        harmless = pops and (wanted == Action.POP_HEAD or (wanted == Action.NO_OP and empty))
        return [spares] if action == wanted or harmless else []
    if empty:
        before, behind = min(_MANY, before + behind), 0
    if wanted != Action.NO_OP:
        reaches_front = wanted == Action.POP_HEAD or (wanted == Action.POP_TAIL and empty)
        in_the_way = before if reaches_front else behind
        return [(before, behind)] if action == wanted and not in_the_way else []
    if action == Action.PUSH:
        return [(before, min(_MANY, behind + 1))]
    if not pops or (empty and not before):
        return [(before, behind)]
    if empty or action == Action.POP_HEAD:
        return [(fewer, behind) for fewer in _one_less(before)]
    return [(before, fewer) for fewer in _one_less(behind)]


def _one_less(count: int) -> list[int]:
    if count == _MANY:
        return [count - 1, count]
    return [count - 1] if count else []
