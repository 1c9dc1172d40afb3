"""Our search: whole teams, lexicase selection, restarts, and learning from counterexamples."""

import random
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from memgp.tasks import Task

from ..data import typed
from ..learner import PATIENCE, Check, Progress, numpy_rng, review, training_episodes
from ..scoring import scores_by_case
from ..settings import Settings
from .breeding import Breeder, Tree
from .exam import CaseExam, EpisodeExam
from .lexicase import select
from .team import Team

# Generations without progress before each restart, in a cycle. With noise, progress is slow but steady.
IDLE_LIMITS, IDLE_LIMITS_WITH_NOISE = (12, 12, 24), (40,)
# The odds that a changed role takes a mate's whole tree, or a subtree from any of a mate's. Otherwise it mutates.
SWAP, CROSSOVER = 0.1, 0.3
_REMEMBERED_REVIEWS = 40

Trees = tuple[Tree, ...]


@dataclass
class _Standing:
    """How the search is going. `grade` is 1 when the champion passed its review, and 2 when it was accepted."""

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
    def __init__(self, task: Task, settings: Settings, check: Check | None) -> None:
        self._task, self._check, self._size = task, check, settings.population or 0
        self._breeder = Breeder(task, settings.ops, settings.mutation)
        self._training = training_episodes(task, settings)
        self._exam = (CaseExam if scores_by_case(task) else EpisodeExam)(task, self._training)
        self._standing = _Standing()
        # The first is the elite. With none, the next generation starts afresh.
        self._parents: list[Trees] = []
        self._champion: Trees = ()
        self._champion_fitness = -1.0
        self._team = Team({})

    def advance(self) -> Progress:
        standing = self._standing
        teams = self._offspring()
        wrong = self._exam.wrong(self._breeder.programs(teams))
        fitness = 100 * (1 - wrong.mean(axis=1)) if wrong.size else np.full(len(teams), 100.0)
        sizes = np.array([sum(map(len, team)) for team in teams])
        ranking = np.lexsort((sizes, -fitness))
        elite, best = teams[ranking[0]], float(fitness[ranking[0]])

        standing.idle = 0 if best > standing.record else standing.idle + 1
        standing.record = max(best, standing.record)
        standing.waited += standing.grade == 1
        if standing.grade == 0 and (best, -sizes[ranking[0]]) > (self._champion_fitness, -_size(self._champion)):
            self._crown(elite, best)
        if best == 100:
            self._review([teams[index] for index in ranking if fitness[index] == 100])

        limits = IDLE_LIMITS_WITH_NOISE if self._task.noise_bound else IDLE_LIMITS
        if standing.idle >= limits[standing.restarts % len(limits)] and standing.grade < 2:
            standing.restarts += 1
            self._parents, standing.record, standing.reviewed = [], -1.0, []
        else:
            self._parents = [elite, *(teams[i] for i in select(wrong, sizes, self._size - 1, numpy_rng()))]
        solved = standing.grade == 2 or standing.waited >= PATIENCE
        return Progress(self._team, best, fitness.mean(), len(teams), solved)

    def _offspring(self) -> list[Trees]:
        roles = range(len(self._task.roles))
        if not self._parents:
            return [tuple(self._breeder.new_tree() for _ in roles) for _ in range(self._size)]
        teams = [self._parents[0]]
        for parent in self._parents[1:]:
            team = list(parent)
            for role in random.sample(roles, min(len(roles), 1 + (random.random() < 0.5))):
                mate, draw = random.choice(self._parents), random.random()
                if draw < SWAP:
                    team[role] = mate[role]
                elif draw < SWAP + CROSSOVER:
                    team[role] = self._breeder.crossover(team[role], random.choice(mate))[0]
                else:
                    team[role] = self._breeder.mutate(team[role])
            teams.append(tuple(team))
        return teams

    def _review(self, perfect: list[Trees]) -> None:
        """Review the smallest perfect team that is new. Its failure, if it has one, joins the exam."""
        standing = self._standing
        for trees in perfect:
            if standing.grade == 2 and _size(trees) >= _size(self._champion):
                return
            team = self._breeder.team(trees)
            if (text := str(team.to_data())) not in standing.reviewed:
                break
        else:
            return
        standing.reviewed = [*standing.reviewed[-_REMEMBERED_REVIEWS:], text]
        accepted, counterexample = review(team, self._task, self._training, self._check)
        if counterexample:
            self._exam.learn(counterexample, self._breeder.programs([trees]))
            standing.record = -1.0
            if standing.grade == 0:
                self._crown(trees, 100 * (1 - self._exam.wrong(self._breeder.programs([trees])).mean()))
        elif (1 + accepted, -_size(trees)) > (standing.grade, -_size(self._champion)):
            standing.grade = 1 + accepted
            self._crown(trees, 100.0)

    def _crown(self, trees: Trees, fitness: float) -> None:
        self._champion, self._champion_fitness, self._team = trees, float(fitness), self._breeder.team(trees)

    def save(self) -> Any:
        parents, champion = [self._breeder.write(team) for team in self._parents], self._breeder.write(self._champion)
        return asdict(_Saved(parents, champion, self._champion_fitness, self._standing, self._exam.save()))

    def load(self, data: Any) -> None:
        saved = typed(data, _Saved)
        self._standing = saved.standing
        self._parents = [tuple(self._breeder.read(team)) for team in saved.parents]
        self._crown(tuple(self._breeder.read(saved.champion)), saved.champion_fitness)
        if any(len(team) != len(self._task.roles) for team in self._parents):
            raise ValueError("trees are missing")
        self._exam.load(saved.exam)


def _size(trees: Trees) -> int:
    return sum(map(len, trees))
