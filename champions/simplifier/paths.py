"""The covering paths of an automaton that a user wrote as `moves`.

Such paths include every episode, and may include more. So a wrong answer on one is no counterexample, but a
simplification that keeps the answers on them keeps those of the task's rare episodes.
"""

import math
from collections.abc import Hashable

from memgp.tasks import Episode, Task
from memgp.tasks.episode import Move
from memgp.tasks.strings.automaton import START, Automaton
from memgp.tasks.strings.covering import covering_strings

from ..verifier import automaton as budgeted
from ..verifier.effort import OverBudget

_MOST_MOVES = 20_000
# A place, and the answer that the move into it asked for.
_State = tuple[Hashable, float | None]


def covering_paths(task: Task) -> list[Episode]:
    """Empty if the automaton is large. Ask `trust.py` first whether the moves count."""
    try:
        states, moves = _explored(task)
    except OverBudget:
        return []
    edges = [[(index, states[_state_after(move)]) for index, move in enumerate(row)] for row in moves]
    classes: dict[float, int] = {}
    answers = [None if answer is None else classes.setdefault(answer, len(classes)) for _, answer in states]
    leads_to_an_answer = Automaton(edges, answers).distances
    useful = [[(index, target) for index, target in row if target in leads_to_an_answer] for row in edges]
    automaton, paths = Automaton(useful, answers), []
    for string in covering_strings(automaton):
        state, steps = START, []
        for index in string:
            steps.append(moves[state][index].step)
            state = automaton.edges[state][index]
        paths.append(task.teach(steps))
    return paths


def _explored(task: Task) -> tuple[dict[_State, int], list[list[Move]]]:
    """The number of each state, and the moves from each."""
    automaton = budgeted.Automaton(task, _MOST_MOVES)
    found: list[_State] = [(None, None)]
    states, moves = {found[0]: START}, []
    for place, _ in found:  # grows as states are found
        moves.append(automaton.moves(place))
        for state in map(_state_after, moves[-1]):
            if state not in states:
                states[state] = len(found)
                found.append(state)
    return states, moves


def _state_after(move: Move) -> _State:
    return move.to, None if math.isnan(move.step.answer) else move.step.answer
