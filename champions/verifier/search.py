"""Looking for the shortest failing episode, by trying every episode of each size in turn."""

import math
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from memgp.engine.memories import BidList
from memgp.engine.memories.bid_list_proofs import Contents, after_action, ends_shown
from memgp.engine.runtime.layout import Layout
from memgp.engine.runtime.program import Program
from memgp.tasks import Episode, Step, Task
from memgp.tasks.episode import Move
from memgp.tasks.task import is_built_in
from memgp.tasks.teacher import ListMemory

from .automaton import Automaton
from .effort import Effort
from .exploring import Exploration, explore
from .noise import Noise
from .sampling import first_failure, listed_sizes, sized_episodes
from .state_space import START, Response, StateSpace

_MOST_SIZES = 200


class _Node(NamedTuple):
    place: Hashable
    state: int
    agents_list: Contents
    teachers_list: Contents


class Search(NamedTuple):
    """Every episode up to the size `covered` is right."""

    covered: int
    failing: Episode | None


def search_listed(program: Program, task: Task, effort: Effort) -> Search:
    """Run every string that the task lists, size by size, while the steps last."""
    covered, failing = 0, None
    for episodes in listed_sizes(task, _MOST_SIZES, effort.listed_steps):
        if failing := first_failure(program, task, episodes):
            break
        covered += 1
    if not is_built_in(type(task)):
        # A user's list may leave strings out. If it does, it covers nothing.
        drawn = sized_episodes(task, [(size, effort.samples) for size in range(1, covered + 1)])
        if unlisted := first_failure(program, task, drawn):
            return Search(0, unlisted)
    return Search(covered, failing)


def search_by_size(task: Task, space: StateSpace, automaton: Automaton, noise: Noise) -> Search:
    """A size is covered only while the noise values that were tried stand for all."""
    covered, noise.exhaustive = 0, True
    for size in range(1, _MOST_SIZES + 1):
        found = _explore_size(task, space, automaton, noise, size)
        if found.mistake:
            steps = [move.step for move in found.mistake]
            return Search(covered, task.teach([*steps, *_shortest_ending(task, found.mistake[-1].to, size)], size))
        if not found.closed:
            break
        if noise.exhaustive:
            covered = size
    return Search(covered, None)


def _explore_size(task: Task, space: StateSpace, automaton: Automaton, noise: Noise, size: int) -> Exploration[Move]:
    tracked = _list_to_track(task, space.layout)

    def moves_from(node: _Node) -> Iterator[tuple[Move, _Node | None]]:
        moves = automaton.moves(node.place, size)
        read = _ends_read(space.layout, node)
        if task.noise_bound:
            moves = [filled for move in moves for filled in noise.fill(move, read)]
        responses = space.respond(node.state, [(*move.step.inputs, *read) for move in moves])
        for move, response in zip(moves, responses, strict=True):
            yield move, _after(task, node, move, response, tracked)

    return explore(_Node(None, START, (), ()), moves_from)


def _list_to_track(task: Task, layout: Layout) -> BidList | None:
    """Under a teacher the list matters only if the agent reads it; leaving it out merges many nodes."""
    return None if task.judges_actions and not layout.ends else layout.bid_list


def _ends_read(layout: Layout, node: _Node) -> tuple[float, ...]:
    if layout.bid_list and layout.ends:
        return ends_shown(layout.bid_list, node.agents_list)
    return (0.0,) * len(layout.ends)


def _after(task: Task, node: _Node, move: Move, response: Response, tracked: BidList | None) -> _Node | None:
    """Where the step leads, or None if it is a mistake."""
    step = move.step
    after, answer, wanted = _Node(move.to, response.state, (), ()), response.output, step.answer
    if tracked:
        teacher = ListMemory(node.teachers_list)
        contents, given = after_action(tracked, node.agents_list, response.action, step.item)
        answer = math.nan if given is None else given
        wanted = task.right_answer(step, teacher)
        after = _Node(move.to, response.state, contents, tuple(teacher.items))
    if task.judges_actions:
        return after if response.action == step.action else None
    return after if math.isnan(wanted) or abs(answer - wanted) <= task.tolerance else None


def _shortest_ending(task: Task, place: Hashable, size: int) -> Iterator[Step]:
    """Each task offers first the move that ends the episode soonest."""
    while move := next(iter(task.moves(place, size)), None):
        place, step = move.to, move.step
        yield step._replace(inputs=(0.0,), item=0.0) if math.isnan(step.inputs[0]) else step
