"""Our search: whole teams, lexicase selection, restarts, and learning from counterexamples."""

import random
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from ...runtime.data import typed
from ...runtime.layout import thesis_layout
from ...search.learner import Assignment, Progress, numpy_rng
from ...search.lexicase import select
from ...search.reviewer import Grade
from .breeding import Breeder, Tree
from .team import Team

# Generations without progress before each restart, in a cycle. With noise, progress is slow but steady.
IDLE_LIMITS, IDLE_LIMITS_WITH_NOISE = (12, 12, 24), (40,)
# The odds that a changed role takes a mate's whole tree, or a subtree from any of a mate's. Otherwise it mutates.
SWAP, CROSSOVER = 0.1, 0.3
_REMEMBERED_REVIEWS = 40

Trees = tuple[Tree, ...]


@dataclass
class _Standing:
    """How the search is going. `grade` and `waited` are the reviewer's, as they were when it was saved."""

    grade: int = 0
    idle: int = 0
    restarts: int = 0
    record: float = -1.0
    waited: int = 0
    reviewed: list[str] = field(default_factory=list)


@dataclass
class _Saved:
    parents: list[list[str]]
    champion: list[str]
    champion_fitness: float
    standing: _Standing
    exam: Any


class TunedSearch:
    def __init__(self, assignment: Assignment) -> None:
        self._objective, settings, training, self._reviewer = assignment
        self._layout, self._size = thesis_layout(self._objective.task), settings.population or 0
        self._breeder = Breeder(self._layout, settings.ops, settings.mutation)
        self._start = tuple(self._breeder.starting_team(settings.start, self._objective.task))
        self._exam = self._objective.exam(training, stateless=self._layout.stateless)
        self._idle_limits = IDLE_LIMITS_WITH_NOISE if self._objective.task.noise_bound else IDLE_LIMITS
        self._standing = _Standing()
        # The first is the elite. With none, the next generation starts afresh.
        self._parents: list[Trees] = []
        self._champion: Trees = ()
        self._champion_fitness = -1.0
        self._team = Team({})

    @property
    def next_cost(self) -> int:
        return self._size

    def advance(self) -> Progress:
        standing, teams = self._standing, self._offspring()
        wrong = self._exam.wrong(self._breeder.programs(teams))
        fitness = 100 * (1 - wrong.mean(axis=1)) if wrong.size else np.full(len(teams), 100.0)
        sizes = np.array([_size(team) for team in teams])
        ranking = np.lexsort((sizes, -fitness))
        elite, best = teams[ranking[0]], float(fitness[ranking[0]])

        standing.idle = 0 if best > standing.record else standing.idle + 1
        standing.record = max(best, standing.record)
        self._reviewer.count_generation()
        if self._reviewer.grade is Grade.FAULTY and self._beats_champion(elite, best):
            self._crown(elite, best)
        if self._objective.solves(best):
            self._review([teams[index] for index in ranking if fitness[index] == best])

        if self._is_stuck():
            standing.restarts += 1
            self._parents, standing.record, standing.reviewed = [], -1.0, []
        else:
            self._parents = [elite, *(teams[i] for i in select(wrong, sizes, self._size - 1, numpy_rng()))]
        return Progress(self._team, best, fitness.mean(), len(teams))

    def _beats_champion(self, trees: Trees, fitness: float) -> bool:
        if fitness == self._champion_fitness:
            return _size(trees) < _size(self._champion)
        return fitness > self._champion_fitness

    def _is_stuck(self) -> bool:
        limit = self._idle_limits[self._standing.restarts % len(self._idle_limits)]
        return self._standing.idle >= limit and self._reviewer.grade is not Grade.ACCEPTED

    def _offspring(self) -> list[Trees]:
        roles = range(len(self._layout.roles))
        if not self._parents and self._start and self._standing.restarts % 2 == 0:
            self._parents = [self._start] * self._size
        if not self._parents:
            return [tuple(self._breeder.new_tree() for _ in roles) for _ in range(self._size)]
        teams = [self._parents[0]]
        for parent in self._parents[1:]:
            team = list(parent)
            changes = 2 if random.random() < 0.5 else 1
            for role in random.sample(roles, min(len(roles), changes)):
                mate, draw = random.choice(self._parents), random.random()
                if draw < SWAP:
                    team[role] = mate[role]
                elif draw < SWAP + CROSSOVER:
                    team[role] = self._breeder.crossover(team[role], random.choice(mate))[0]
                else:
                    team[role] = self._breeder.mutate(team[role])
            teams.append(tuple(team))
        return teams

    def _first_unreviewed(self, perfect: list[Trees]) -> Trees | None:
        """The smallest perfect team that is new, if it could replace the champion. It then counts as reviewed."""
        standing = self._standing
        for trees in perfect:
            if self._reviewer.grade is Grade.ACCEPTED and _size(trees) >= _size(self._champion):
                return None
            text = str(self._breeder.team(trees).to_data())
            if text not in standing.reviewed:
                standing.reviewed = [*standing.reviewed[-_REMEMBERED_REVIEWS:], text]
                return trees
        return None

    def _review(self, perfect: list[Trees]) -> None:
        """Review one team. Its failure, if it has one, joins the exam."""
        trees = self._first_unreviewed(perfect)
        if trees is None:
            return
        review = self._reviewer.review(self._breeder.team(trees))
        if review.counterexample:
            programs = self._breeder.programs([trees])
            self._exam.learn(review.counterexample, programs)
            self._standing.record = -1.0
            if self._reviewer.grade is Grade.FAULTY:
                self._crown(trees, 100 * (1 - self._exam.wrong(programs).mean()))
        elif self._reviewer.promote(review, wins_tie=_size(trees) < _size(self._champion)):
            self._crown(trees, 100.0)

    def _crown(self, trees: Trees, fitness: float) -> None:
        self._champion, self._champion_fitness, self._team = trees, float(fitness), self._breeder.team(trees)

    def save(self) -> Any:
        parents, champion = [self._breeder.write(team) for team in self._parents], self._breeder.write(self._champion)
        standing = replace(self._standing, grade=int(self._reviewer.grade), waited=self._reviewer.waited)
        return asdict(_Saved(parents, champion, self._champion_fitness, standing, self._exam.save()))

    def load(self, data: Any) -> None:
        saved = typed(data, _Saved)
        self._standing = saved.standing
        self._reviewer.restore(saved.standing.grade, saved.standing.waited)
        self._parents = [tuple(self._breeder.read(team)) for team in saved.parents]
        self._crown(tuple(self._breeder.read(saved.champion)), saved.champion_fitness)
        if any(len(team) != len(self._layout.roles) for team in self._parents):
            raise ValueError("trees are missing")
        self._exam.load(saved.exam)


def _size(trees: Trees) -> int:
    return sum(map(len, trees))
