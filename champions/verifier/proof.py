"""The proof: every state that agent and task can reach together, at any size, is free of mistakes."""

from collections.abc import Hashable

from memgp.engine.runtime.layout import thesis_layout
from memgp.tasks import Action, Task
from memgp.tasks.episode import Move

from .machine import START, Automaton, Machine, Response

# A count of spare items that stands for "this many or more".
_MANY = 32

Spares = tuple[int, int]


def closes_without_mistake(task: Task, machine: Machine, automaton: Automaton) -> bool:
    """False means only that a mistake could not be ruled out. Raises OverBudget if the states do not close."""
    start: tuple[Hashable, int, Spares] = (None, START, (0, 0))
    seen, pending, reads_head = {start}, [start], bool(thesis_layout(task).ends)
    for place, state, spares in pending:
        moves = automaton.moves(place)
        rows = [(*move.step.inputs, move.held or 0.0) if reads_head else tuple(move.step.inputs) for move in moves]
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
        return (
            []
            if abs(response.output - move.step.answer) > task.tolerance or response.output != response.output
            else [spares]
        )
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
        in_the_way = before if wanted == Action.POP_HEAD else behind
        return [(before, behind)] if action == wanted and not in_the_way else []
    if action == Action.PUSH:
        return [(before, min(_MANY, behind + 1))]
    if not pops or (empty and not before):
        return [(before, behind)]
    if empty or action == Action.POP_HEAD:
        return [(fewer, behind) for fewer in _one_less(before)]
    return [(before, fewer) for fewer in _one_less(behind)]


def _one_less(count: int) -> list[int]:
    return [] if count == 0 else [count - 1, count] if count == _MANY else [count - 1]
