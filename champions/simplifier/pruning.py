"""Greedy shrinking: try smaller agents, and keep each one that `accept` lets through."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import product

from memgp.engine.formulas.expr import MAX_DEPTH, Expr, argument, call, constant
from memgp.engine.linear.program import LinearProgram
from memgp.engine.neat.network import Network
from memgp.engine.runtime.agent import Agent
from memgp.engine.trees.team import Team
from memgp.tasks import Task

from .algebra import Algebra

_MOST_PAIRED_INPUTS = 4


class Pruner:
    def __init__(self, task: Task, accept: Callable[[Agent], bool], algebra: Algebra, deadline: float) -> None:
        self._task, self._accept, self._algebra, self._deadline = task, accept, algebra, deadline

    @property
    def late(self) -> bool:
        return time.monotonic() > self._deadline

    def exact(self, agent: Agent) -> Agent:
        """Only what holds for any input: algebra on trees, and dead code in the others."""
        if isinstance(agent, Team):
            return self._rewrite(agent, lambda node: [self._algebra.simplify(node)])
        if isinstance(agent, Network):
            return agent.without()
        return agent.without_dead_code(self._task) if isinstance(agent, LinearProgram) else agent

    def prune(self, agent: Agent) -> Agent:
        """Whatever the task cannot tell apart, until nothing more goes."""
        while not self.late:
            smaller = self._prune_team(agent) if isinstance(agent, Team) else self._drop_parts(agent)
            if smaller.size >= agent.size:
                break
            agent = self.exact(smaller)
        return agent

    def _prune_team(self, team: Team) -> Agent:
        team = self._rewrite(self._drop_roles(team), self._leaves_and_parts)
        return self._drop_roles(self._rewrite(team, self._pairs))

    def _drop_roles(self, team: Team) -> Team:
        for role in reversed(team.trees):
            smaller = team.with_tree(role, None)
            if smaller.trees.keys() - {"state"} and self._accept(smaller):
                team = smaller
        return team

    def _rewrite(self, team: Team, replacements: Callable[[Expr], Iterable[Expr]]) -> Team:
        """From each root down, put in the first smaller replacement that is accepted."""
        for role in team.trees:
            pending: list[tuple[tuple[int, ...], Expr]] = [((), team.trees[role])]
            while pending and not self.late:
                path, node = pending.pop()
                size = node.size
                for new in replacements(node) if node.args else ():
                    if self.late:
                        break
                    if new.size < size and len(path) + max(len(at) for at, _ in new.walk()) <= MAX_DEPTH:
                        changed = team.with_tree(role, team.trees[role].replaced(path, new))
                        if self._accept(changed):
                            team, node = changed, new
                            break
                pending += [((*path, index), arg) for index, arg in enumerate(node.args)]
        return team

    def _leaves_and_parts(self, node: Expr) -> Iterator[Expr]:
        inputs = [argument(index) for index in range(len(self._task.input_names))]
        leaves = [*inputs, *map(constant, (0, 1, -1, 0.5, 2, True, False))]
        parts = sorted({part for _, part in node.walk()} - {*leaves}, key=lambda part: (part.size, str(part)))
        return (new for new in (*leaves, *parts) if new.gives is node.gives)

    def _pairs(self, node: Expr) -> Iterator[Expr]:
        """Every operator on two leaves."""
        inputs = sorted({part for _, part in node.walk() if part.input is not None})
        if len(self._task.input_names) <= _MOST_PAIRED_INPUTS:
            inputs = [argument(index) for index in range(len(self._task.input_names))]
        leaves = [*inputs[:_MOST_PAIRED_INPUTS], constant(1), constant(0)]
        names = ("add", "sub", "mul", "protected_div") if node.gives is float else ("lt", "eq")
        if node.size > 3:
            yield from (call(name, *pair) for name in names for pair in product(leaves, repeat=2))

    def _drop_parts(self, agent: Agent) -> Agent:
        """Each link of a network, or each instruction of a program, last first."""
        for index in reversed(range(agent.size)):
            smaller: Agent
            if isinstance(agent, Network) and index < len(agent.links):
                smaller = agent.without(agent.links[index])
            elif isinstance(agent, LinearProgram):
                smaller = replace(agent, statements=agent.statements[:index] + agent.statements[index + 1 :])
            else:
                continue
            if not self.late and self._accept(smaller):
                agent = smaller
        return agent
