"""Looking for the shortest failing episode, by trying every episode of each size in turn."""

import math
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from memgp.tasks import Episode, Step, Task
from memgp.tasks.episode import Move
from memgp.tasks.teacher import ListMemory

from .machine import START, Automaton, Machine, OverBudget, Response
from .noise import Noise

_MOST_SIZES = 200


class _Node(NamedTuple):
    place: Hashable
    state: int
    agents_list: tuple[float, ...]
    teachers_list: tuple[float, ...]


class Search(NamedTuple):
    """Every episode up to the size `covered` is right."""

    covered: int
    failing: Episode | None


def search_by_size(task: Task, machine: Machine, automaton: Automaton, noise: Noise) -> Search:
    """A size is covered only while the noise values that were tried stand for all."""
    covered, noise.exhaustive = 0, True
    for size in range(1, _MOST_SIZES + 1):
        try:
            if steps := _failing_steps(task, machine, automaton, noise, size):
                return Search(covered, task.teach(steps, size))
        except OverBudget:
            break
        if noise.exhaustive:
            covered = size
    return Search(covered, None)


def _failing_steps(task: Task, machine: Machine, automaton: Automaton, noise: Noise, size: int) -> list[Step]:
    # Under a teacher the list matters only if the agent reads it; leaving it out merges many nodes.
    tracks_lists = task.uses_list and (bool(task.list_ends) or not task.judges_actions)
    start, ends = _Node(None, START, (), ()), task.list_ends
    came_from: dict[_Node, tuple[_Node, Step] | None] = {start: None}
    pending = [start]
    for node in pending:
        moves = automaton.moves(node.place, size)
        read = ListMemory(node.agents_list).ends(ends) if ends else ()
        if task.noise_bound:
            moves = [filled for move in moves for filled in noise.fill(move, read)]
        responses = machine.respond(node.state, [(*move.step.inputs, *read) for move in moves])
        for move, response in zip(moves, responses, strict=True):
            after = _after(task, node, move, response, tracks_lists)
            if after is None:
                return [*_path_to(node, came_from), move.step, *_shortest_ending(task, move.to, size)]
            if after not in came_from:
                came_from[after] = node, move.step
                pending.append(after)
    return []


def _after(task: Task, node: _Node, move: Move, response: Response, tracks_lists: bool) -> _Node | None:
    """Where the step leads, or None if it is a mistake."""
    step = move.step
    after, answer, wanted = _Node(move.to, response.state, (), ()), response.output, step.answer
    if tracks_lists:
        memory, teacher = ListMemory(node.agents_list), ListMemory(node.teachers_list)
        given = memory.answer(task.answer, memory.act(response.action, step.item))
        answer = math.nan if given is None else given
        wanted = task.right_answer(step, teacher)
        after = _Node(move.to, response.state, tuple(memory.items), tuple(teacher.items))
    if task.judges_actions:
        return after if response.action == step.action else None
    return after if math.isnan(wanted) or abs(answer - wanted) <= task.tolerance else None


def _path_to(node: _Node, came_from: dict[_Node, tuple[_Node, Step] | None]) -> list[Step]:
    steps = []
    while link := came_from[node]:
        node, step = link
        steps.append(step)
    return steps[::-1]


def _shortest_ending(task: Task, place: Hashable, size: int) -> Iterator[Step]:
    """Each task offers first the move that ends the episode soonest."""
    while move := next(iter(task.moves(place, size)), None):
        place, step = move.to, move.step
        yield step._replace(inputs=(0.0,), item=0.0) if math.isnan(step.inputs[0]) else step
