"""The search for teams that choose their memory: lexicase on short episodes, restarts, and a tidy champion."""

import base64
import random
import zlib
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from memgp.tasks.episode import Floats

from ..memories import CHOOSABLE_KINDS
from ..runtime.data import typed
from ..search.learner import Assignment, Progress
from ..search.reviewer import Grade
from .bounding import bounded
from .course import AnswerCourse, Course
from .drawing import bags_for
from .genome import END, Genome
from .population import Nursery, Population, nobody, sizes_of
from .selection import Losses
from .team import ChoosingTeam
from .tidying import Tidier

# Generations without progress before a restart, times 1, 2, 1, 4, 1, 2, 1, 8...
IDLE_LIMIT = 50
# Once there is a champion without a known fault, the generations between two reviews.
_REVIEW_PAUSE = 20
# By what the task wants.
_COURSES = {"answers": AnswerCourse}


@dataclass
class _Standing:
    """Records are mean losses on the yardstick. `grade` and `waited` are the reviewer's, as they were when saved."""

    record: float | None = None
    champion_record: float | None = None
    idle: int = 0
    restarts: int = 0
    pause: int = 0
    grade: int = 0
    waited: int = 0


@dataclass
class _Saved:
    genomes: list[list[int]]
    losses: str
    champion: list[int]
    standing: _Standing
    course: Any


class ChoosingSearch:
    def __init__(self, assignment: Assignment) -> None:
        self._objective, settings, training, self._reviewer = assignment
        task, self._size = self._objective.task, settings.population or 0
        self._course: Course = _COURSES[task.wants](task, training, settings.seed)
        self._alphabet = self._course.alphabet
        self._bags = bags_for(self._alphabet, settings.memory_kinds)
        finite = [kind for kind in settings.memory_kinds if _may_be_finite(kind)]
        self._finite_bags = bags_for(self._alphabet, finite or settings.memory_kinds)
        self._nursery = Nursery(self._alphabet, self._size)
        self._population, self._standing = nobody(self._alphabet), _Standing()
        self._champion: Genome = self._alphabet.row([])
        self._team = ChoosingTeam((), {})

    @property
    def next_cost(self) -> int:
        return self._size

    def advance(self) -> Progress:
        parents, standing = self._population, self._standing
        # A champion that lacks only a proof may have a rival with finitely many states.
        bags = self._finite_bags if self._reviewer.grade is Grade.UNFAULTED else self._bags
        survivor = parents.genomes[_best(parents)] if len(parents.genomes) else None
        trial = self._course.draw()
        self._population = population = self._nursery.generation(parents, survivor, bags, trial, random.getrandbits(62))
        losses, best = _mean_losses(population.losses), _best(population)
        fitness = self._course.fitness(float(losses[best]))

        self._reviewer.count_generation()
        self._measure(population.genomes[best])
        standing.pause = max(0, standing.pause - 1)
        if self._objective.solves(fitness) and not standing.pause:
            self._review(population.genomes[best])
        turn = standing.restarts + 1
        if standing.idle >= IDLE_LIMIT * (turn & -turn):
            standing.restarts += 1
            self._restart()
        return Progress(self._team, fitness, self._course.fitness(float(losses.mean())), self._size)

    def _measure(self, elite: Genome) -> None:
        """Each generation has other cases, so its best team is compared with earlier ones on the yardstick."""
        standing, loss = self._standing, float(_mean_losses(self._course.yardstick.losses(elite[None]))[0])
        standing.idle += 1
        if standing.record is None or loss < standing.record:
            standing.record, standing.idle = loss, 0
        is_best_yet = standing.champion_record is None or loss < standing.champion_record
        if is_best_yet and self._reviewer.grade is Grade.FAULTY:
            standing.champion_record = loss
            self._crown(elite)

    def _restart(self) -> None:
        self._population = nobody(self._alphabet)
        self._standing.record, self._standing.idle = None, 0

    def _review(self, genome: Genome) -> None:
        """A team that passes every check is tidied, and then the reviewer has the last word."""
        if self._course.finds_fault(genome):
            return
        tidy = Tidier(self._alphabet, self._course.checks(), self._bags, genome).tidied()
        review = self._reviewer.review(self._alphabet.team(tidy))
        if review.grade is Grade.UNFAULTED:
            tidy, review = bounded(tidy, self._course, self._reviewer) or (tidy, review)
        team = self._alphabet.team(tidy)
        if review.counterexample:
            self._course.learn(review.counterexample)
            return
        if self._reviewer.promote(review, wins_tie=team.size < self._team.size):
            self._crown(tidy)
        self._standing.pause = _REVIEW_PAUSE
        if self._reviewer.grade is Grade.UNFAULTED:
            self._restart()

    def _crown(self, genome: Genome) -> None:
        self._champion, self._team = genome.copy(), self._alphabet.team(genome)

    def save(self) -> Any:
        genomes = [genome[: genome[END]].tolist() for genome in self._population.genomes]
        losses = base64.b64encode(zlib.compress(self._population.losses.astype("<f4").tobytes(), 1)).decode()
        standing = replace(self._standing, grade=int(self._reviewer.grade), waited=self._reviewer.waited)
        champion = self._champion[: self._champion[END]].tolist()
        return vars(_Saved(genomes, losses, champion, standing, self._course.save())) | {"standing": asdict(standing)}

    def load(self, data: Any) -> None:
        saved = typed(data, _Saved)
        self._standing = saved.standing
        self._reviewer.restore(saved.standing.grade, saved.standing.waited)
        self._course.load(saved.course)
        self._crown(self._alphabet.checked_row(saved.champion))
        if saved.genomes:
            genomes = np.array([self._alphabet.checked_row(numbers) for numbers in saved.genomes])
            self._population = Population(genomes, sizes_of(genomes), _read_losses(saved.losses, len(genomes)))


def _may_be_finite(name: str) -> bool:
    kind = CHOOSABLE_KINDS[name]
    return any(kind(name, gene).bounded for gene in kind.gene_rule.tried)


def _mean_losses(losses: Losses) -> Floats:
    means: Floats = losses.sum(axis=1).astype(float) / max(1, losses.shape[1])
    return means


def _best(population: Population) -> int:
    """The team with the least loss, and the smallest of those."""
    return int(np.lexsort((population.sizes, population.losses.sum(axis=1)))[0])


def _read_losses(text: str, teams: int) -> Losses:
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(text), 200_000_000)
    except zlib.error:
        raise ValueError("its losses cannot be read") from None
    losses = np.frombuffer(content, "<f4").astype(np.float32).reshape(teams, len(content) // 4 // teams)
    if not np.isfinite(losses).all():
        raise ValueError("a loss is not a number")
    return losses
