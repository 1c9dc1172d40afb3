"""The thesis's co-evolution: a population for each role, as its text describes it and as its scripts behave."""

import random
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from memgp.tasks.episode import Floats

from ...runtime.data import typed
from ...runtime.layout import thesis_layout
from ...search.learner import Assignment, Progress, numpy_rng
from .breeding import Breeder, Tree
from .team import Team

TOURNAMENT, CROSSOVER, MUTATION = 5, 0.5, 0.4
UNSCORED = -1.0


@dataclass
class _Saved:
    populations: list[list[str]]
    fitness: list[list[float]]
    best_trees: list[str]
    best_fitness: list[float]


class PaperSearch:
    """Team k is member k of each population. Every team is scored, and the best whole team is kept."""

    def __init__(self, assignment: Assignment) -> None:
        objective, settings, training, self._reviewer = assignment
        layout = thesis_layout(objective.task)
        self._breeder = Breeder(layout, settings.ops, settings.mutation)
        self._start = self._breeder.starting_team(settings.start, objective.task)
        self._scorer = objective.scorer(training, stateless=layout.stateless)
        self._populations: list[list[Tree]] = []
        self._fitness: Floats = np.full((len(layout.roles), settings.population or 0), UNSCORED)
        self._best_trees: list[Tree] = []
        self._best_fitness = [UNSCORED] * len(layout.roles)
        self._champion: Team | None = None

    @property
    def next_cost(self) -> int:
        return int(self._fitness.shape[1])

    def advance(self) -> Progress:
        roles, size = self._fitness.shape
        if self._populations:
            entrants = numpy_rng().integers(size, size=(roles, size, TOURNAMENT))
            for role in range(roles):
                self._breed(role, entrants[role])
        else:
            self._populations = [[self._breeder.new_tree() for _ in range(size)] for _ in range(roles)]
            for population, tree in zip(self._populations, self._start, strict=False):
                population[0] = tree
        evaluations = self._score()
        self._keep_best()
        if self._champion is None:
            fitness = self._scorer.fitness(self._breeder.programs([self._best_trees]))[0]
            self._champion = self._breeder.team(self._best_trees)
            self._reviewer.grade_by_fitness(fitness)
        scored = self._fitness[self._fitness != UNSCORED]
        best, mean = (scored.max(), scored.mean()) if len(scored) else (0.0, 0.0)
        return Progress(self._champion, best, mean, evaluations)

    def _breed(self, role: int, entrants: Any) -> None:
        """Tournaments, then DEAP's `varAnd`. A tree that was varied loses its fitness."""
        parents, fitness = self._populations[role], self._fitness[role]
        winners = entrants[np.arange(len(parents)), fitness[entrants].argmax(axis=1)]
        trees = [parents[winner] for winner in winners.tolist()]
        varied: list[int] = []
        for second in range(1, len(trees), 2):
            if random.random() < CROSSOVER:
                trees[second - 1], trees[second] = self._breeder.crossover(trees[second - 1], trees[second])
                varied += (second - 1, second)
        for index in range(len(trees)):
            if random.random() < MUTATION:
                trees[index] = self._breeder.mutate(trees[index])
                varied.append(index)
        self._populations[role], self._fitness[role] = trees, fitness[winners]
        self._fitness[role, varied] = UNSCORED

    def _score(self) -> int:
        self._fitness[:] = self._scorer.fitness(self._breeder.programs(zip(*self._populations, strict=True)))
        return int(self._fitness.shape[1])

    def _keep_best(self) -> None:
        best = int(self._fitness[0].argmax())
        if self._fitness[0, best] > self._best_fitness[0]:
            self._best_trees = [population[best] for population in self._populations]
            self._best_fitness, self._champion = self._fitness[:, best].tolist(), None

    def save(self) -> Any:
        populations = [self._breeder.write(population) for population in self._populations]
        best_trees = self._breeder.write(self._best_trees)
        return asdict(_Saved(populations, self._fitness.tolist(), best_trees, self._best_fitness))

    def load(self, data: Any) -> None:
        saved, (roles, size) = typed(data, _Saved), self._fitness.shape
        self._populations = [self._breeder.read(texts) for texts in saved.populations]
        self._fitness = np.array(saved.fitness, float).reshape(roles, size)
        self._best_trees, self._best_fitness = self._breeder.read(saved.best_trees), saved.best_fitness
        counts = [*map(len, self._populations), len(self._best_trees), len(self._best_fitness)]
        if counts != [*[size] * roles, roles, roles]:
            raise ValueError("trees are missing")


class PublishedSearch(PaperSearch):
    """The scripts' bookkeeping, in which a tree's fitness may come from team-mates that it no longer has."""

    def _score(self) -> int:
        """Only varied trees are zipped into teams. The surplus stays unscored, and so ranks last."""
        varied = [np.flatnonzero(fitness == UNSCORED) for fitness in self._fitness]
        count = min(map(len, varied))
        members = [[trees[i] for i in own[:count]] for trees, own in zip(self._populations, varied, strict=True)]
        if count:
            scores = self._scorer.fitness(self._breeder.programs(zip(*members, strict=True)))
            for role, own in enumerate(varied):
                self._fitness[role, own[:count]] = scores
        return count

    def _keep_best(self) -> None:
        """Each role has its own `HallOfFame(1)`, which ignores a better score for the tree that it holds."""
        if not self._best_trees:
            self._best_trees = [population[0] for population in self._populations]
            self._best_fitness = self._fitness[:, 0].tolist()
        for role, population in enumerate(self._populations):
            for index in np.flatnonzero(self._fitness[role] > self._best_fitness[role]):
                tree, held, fitness = population[index], self._best_trees[role], float(self._fitness[role, index])
                same = tree.symbols == held.symbols and tree.constants == held.constants
                if fitness > self._best_fitness[role] and not same:
                    self._best_trees[role], self._best_fitness[role], self._champion = tree, fitness, None
