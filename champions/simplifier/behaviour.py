"""Whether a changed agent still does what the original did, mistakes included."""

import math
from collections.abc import Hashable, Iterable, Iterator

import numpy as np

from memgp.engine.runtime.agent import Agent
from memgp.engine.runtime.batch import LOG_ACTION, LOG_ANSWER, Batch, batch_of
from memgp.engine.runtime.execution import TEST_EPISODES, affordable, chunks, record
from memgp.engine.runtime.program import Program
from memgp.tasks import Episode, Task
from memgp.tasks.episode import Floats

from ..verifier.automaton import Automaton
from ..verifier.effort import EVERY_LENGTH, THOROUGH, OverBudget
from ..verifier.sampling import has_sizes, listed_sizes, own_episodes, sized_episodes
from ..verifier.state_space import START, Response, StateSpace, state_space
from ..verifier.trust import one_episode_per_size, trust_in
from .paths import covering_paths

# All that the head of the list can be, in a built-in task that reads it and has no noise.
_HEADS = (-1.0, 0.0, 1.0)
# Where a task lists its strings, all the shortest are tried: so many steps for each change, and for the result.
_LISTED_FOR_A_CHANGE, _LISTED_FOR_THE_RESULT = 3000, 60_000


def _conduct(program: Program, batch: Batch) -> Floats:
    """The action at each step; without a list, the output wherever an answer is asked."""
    log = record(program, batch)[0]
    if program.layout.bid_list:
        return log[:, LOG_ACTION]
    return np.where(np.isnan(batch.answers), 0, log[:, LOG_ANSWER])


def _listed(task: Task, most_steps: int) -> list[Episode]:
    return [episode for episodes in listed_sizes(task, EVERY_LENGTH, most_steps) for episode in episodes]


def _alike(ours: Response, theirs: Response) -> bool:
    # As text, NaN equals itself. Adding 0 turns -0 into 0.
    return ours.action == theirs.action and repr(ours.output + 0.0) == repr(theirs.output + 0.0)


def _always_alike(task: Task, original: StateSpace, changed: StateSpace) -> bool:
    """Explore the two agents' states together. Raises OverBudget if they do not close."""
    automaton = Automaton(task, THOROUGH.proof_steps)
    heads = [(head,) for head in _HEADS] if original.layout.ends else [()]
    start: tuple[Hashable, int, int] = (None, START, START)
    seen, pending = {start}, [start]
    for place, our_state, their_state in pending:
        moves = automaton.moves(place)
        taken = [move for move in moves for _ in heads]
        rows = [(*move.step.inputs, *head) for move in moves for head in heads]
        responses = zip(taken, original.respond(our_state, rows), changed.respond(their_state, rows), strict=True)
        for move, ours, theirs in responses:
            is_idle = original.layout.chosen and math.isnan(move.step.answer)
            if not is_idle and not _alike(ours, theirs):
                return False
            if (node := (move.to, ours.state, theirs.state)) not in seen:
                seen.add(node)
                pending.append(node)
    return True


class Behaviour:
    """`closes` says that a change to this agent can be proven harmless. Without `explore`, that is not tried."""

    def __init__(self, agent: Agent, task: Task, *, explore: bool = True) -> None:
        self._task, self._program = task, agent.compile(task).pruned()
        self._space = state_space(self._program, THOROUGH.states)
        self._samples: list[tuple[Batch, Floats]] = []
        self._one_per_size, trust = one_episode_per_size(task), trust_in(task)
        has_own_moves = not trust.doubt and not trust.exact and not task.uses_list
        self._covering = covering_paths(task) if has_own_moves else task.covering_episodes()
        self._remember_first_samples()
        inputs_known = not task.noise_bound and (trust.exact or not self._program.layout.ends)
        self.closes = explore and not trust.doubt and inputs_known and self.provably_kept(agent)
        # A proof that rests on a user's automaton is held against real episodes too.
        self.needs_sampling = not (self.closes and trust.exact)

    def _remember_first_samples(self) -> None:
        """Short episodes come first, since most changes fail on them at once."""
        task = self._task
        self.remember([*sized_episodes(task, [(size, 2) for size in (1, 2, 3, 5)]), *own_episodes(task, 2)])
        self.remember(_listed(task, _LISTED_FOR_A_CHANGE))
        count = 300 if task.noise_bound else 30
        self.remember([*own_episodes(task, count), *sized_episodes(task, [(size, 1) for size in range(1, 41)], 2000)])
        if not self._program.stateless:
            self.remember(sized_episodes(task, [(100, 1), (EVERY_LENGTH, 1)]))
        self.remember(self._covering)

    def remember(self, episodes: Iterable[Episode]) -> None:
        for chunk in chunks(episodes):
            batch = batch_of(self._task, chunk)
            self._samples.append((batch, _conduct(self._program, batch)))

    def kept_on_samples(self, agent: Agent) -> bool:
        program = agent.compile(self._task)
        return all(
            np.array_equal(_conduct(program, batch), conduct, equal_nan=True) for batch, conduct in self._samples
        )

    def provably_kept(self, agent: Agent) -> bool:
        """Over every episode of every size."""
        unexplored = self._space.states == 1 and not self._program.stateless
        budget = THOROUGH.states if unexplored else 50 + 2 * self._space.states
        changed = state_space(agent.compile(self._task).pruned(), min(budget, THOROUGH.states))
        try:
            return _always_alike(self._task, self._space, changed)
        except OverBudget:
            return False

    @property
    def coverage(self) -> str:
        """What `difference` tries."""
        if self._one_per_size:
            return f"at every {self._task.size_option} up to {EVERY_LENGTH:,}"
        at_random = "random episodes, short and long" if has_sizes(self._task) else "random episodes"
        if self._covering:
            return f"on {len(self._covering):,} covering episodes and on {at_random}"
        return f"on {at_random}"

    def difference(self, agent: Agent) -> Episode | None:
        """An episode on which the agent acts otherwise, from many more than the samples."""
        program = agent.compile(self._task).pruned()
        for chunk in chunks(self._many_episodes()):
            batch = batch_of(self._task, chunk)
            ours, theirs = _conduct(self._program, batch), _conduct(program, batch)
            both_nan = np.isnan(ours) & np.isnan(theirs)
            differing = np.flatnonzero((ours != theirs) & ~both_nan)
            if len(differing):
                return chunk[int(np.searchsorted(batch.starts, differing[0], side="right")) - 1]
        return None

    def _many_episodes(self) -> Iterator[Episode]:
        task = self._task
        yield from self._covering
        if self._one_per_size:
            yield from sized_episodes(task, ((size, 1) for size in range(1, EVERY_LENGTH + 1)))
            return
        yield from _listed(task, _LISTED_FOR_THE_RESULT)
        yield from own_episodes(task, 2000)
        yield from sized_episodes(task, [*((size, 30) for size in range(1, 31)), (100, 30), (EVERY_LENGTH, 5)])
        if task.training_limit is not None:  # only its tests are as long as the task says
            yield from task.episodes(affordable(task, TEST_EPISODES.default, 600_000))
