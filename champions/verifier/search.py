"""Looking for the shortest failing episode: every episode of each size in turn, then samples of larger ones."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from memgp.engine.runtime.execution import affordable, failures
from memgp.engine.runtime.layout import thesis_layout
from memgp.engine.runtime.program import Program
from memgp.tasks import Episode, InputError, Step, Task
from memgp.tasks.teacher import ListMemory

from .machine import START, Automaton, Machine, OverBudget

_MOST_SIZES = 200


class _Node(NamedTuple):
    place: Hashable
    state: int
    agents_list: tuple[float, ...]
    teachers_list: tuple[float, ...]


def search_by_size(task: Task, machine: Machine, automaton: Automaton) -> tuple[int, Episode | None]:
    """The size up to which every episode is right, and the earliest failure of the next size, if it has one."""
    for size in range(1, _MOST_SIZES + 1):
        try:
            if steps := _failing_steps(task, machine, automaton, size):
                return size - 1, task.teach(steps, size)
        except OverBudget:
            return size - 1, None
    return _MOST_SIZES, None


def _failing_steps(task: Task, machine: Machine, automaton: Automaton, size: int) -> list[Step]:
    # Under a teacher the list matters only if the agent reads it; leaving it out merges many nodes.
    tracks_lists = task.uses_list and (bool(thesis_layout(task).ends) or not task.judges_actions)
    start, ends = _Node(None, START, (), ()), thesis_layout(task).ends
    came_from: dict[_Node, tuple[_Node, Step] | None] = {start: None}
    pending = [start]
    for node in pending:
        moves = automaton.moves(node.place, size)
        read = ListMemory(node.agents_list).ends(ends) if ends else ()
        responses = machine.respond(node.state, [(*move.step.inputs, *read) for move in moves])
        for (step, place, _), (action, answer, state) in zip(moves, responses, strict=True):
            after, wanted = _Node(place, state, (), ()), step.answer
            if tracks_lists:
                memory, teacher = ListMemory(node.agents_list), ListMemory(node.teachers_list)
                given = memory.answer(task.answer, memory.act(action, step.item))
                answer, wanted = np.nan if given is None else given, task.right_answer(step, teacher)
                after = _Node(place, state, tuple(memory.items), tuple(teacher.items))
            wrong_answer = wanted == wanted and not abs(answer - wanted) <= task.tolerance
            if action != step.action if task.judges_actions else wrong_answer:
                return [*_path_to(node, came_from), step, *_shortest_ending(task, place, size)]
            if after not in came_from:
                came_from[after] = node, step
                pending.append(after)
    return []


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
        yield step._replace(inputs=(0.0,), item=0.0) if np.isnan(step.inputs[0]) else step


def sized_episodes(task: Task, counts: Iterable[tuple[int, int]], most_steps: int = 300_000) -> Iterator[Episode]:
    """For each size and count, random episodes of that size. Sizes that the task does not allow are left out."""
    for size, count in counts if task.size_option else ():
        try:
            sized = task.sized(size)
        except InputError:
            continue
        rng, steps = np.random.default_rng(size), 0
        for _ in range(count):
            yield (episode := sized.episode(rng))
            if (steps := steps + len(episode)) > most_steps:
                break


def own_episodes(task: Task, count: int) -> Iterator[Episode]:
    return task.episodes(affordable(task, count, 300_000), 0, "validation")


def first_failure(program: Program, task: Task, episodes: Iterable[Episode]) -> Episode | None:
    return next((episode for _, episode in failures(program, task, episodes)), None)


def shrink(program: Program, task: Task, failing: Episode, passing_size: int) -> Episode:
    """Halve the gap between a size that passes and one that fails."""
    while task.size_option and failing.size - passing_size > 1:
        size = (passing_size + failing.size) // 2
        count = 1 if task.one_episode_per_size else 20
        if shorter := first_failure(program, task, sized_episodes(task, [(size, count)], 20_000)):
            if shorter.size >= failing.size:  # a user's task may count its size otherwise
                break
            failing = shorter
        else:
            passing_size = size
    return failing
