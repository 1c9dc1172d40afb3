"""The search for teams that choose their memory: lexicase on short episodes, restarts, and a tidy champion."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from ..memories import CHOOSABLE_KINDS
from ..runtime.data import typed
from ..search.learner import Assignment, Progress
from ..search.reviewer import Grade, Review
from .bounding import bounded
from .course import STAGES, AnswerCourse, Course
from .drawing import bags_for
from .genome import Genome, numbers_of
from .polishing import Polish, Polisher
from .population import Nursery, Population, means_of, nobody, only, restored, sizes_of, stored
from .steering import Steering
from .team import ChoosingTeam

# Generations without progress before a restart, times 1, 2, 1, 4, 1, 2, 1, 8...
IDLE_LIMIT = 200
# After a restart a team may have this many nodes, and one more after every so many generations.
_FIRST_NODES, _GENERATIONS_PER_NODE = 16, 4
# A search that has lasted this long, and is this near to perfect, goes on to longer episodes. Otherwise its teams
# would spend their nodes on the last of the short ones.
_STAGE_GENERATIONS, _STAGE_LOSS = 100, 0.15
_MOST_SETBACKS = 3
# Polishing cannot undo a clumsy plan. So for a champion of more nodes than this, the search starts anew for so many
# generations, among small teams.
_PLAIN_NODES, _ENCORE = 8, 80


@dataclass
class _Standing:
    """Records are mean losses on the yardstick. `grade` and `waited` are the reviewer's, as they were when saved."""

    record: float | None = None
    champion_record: float | None = None
    idle: int = 0
    restarts: int = 0
    since_restart: int = 0
    stage: int = 0
    polish: Polish | None = None
    encore: int = _ENCORE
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
        self._steering = Steering(task, settings)
        self._course: Course = AnswerCourse(task, training, settings.seed, self._steering)
        self._alphabet = self._course.alphabet
        self._bags = bags_for(self._alphabet, settings.memory_kinds)
        finite = [kind for kind in settings.memory_kinds if _may_be_finite(kind)]
        self._finite_bags = bags_for(self._alphabet, finite or settings.memory_kinds)
        self._nursery = Nursery(self._alphabet, self._size)
        self._polisher = Polisher(self._course, self._nursery)
        self._population, self._standing = nobody(self._alphabet), _Standing()
        self._champion: Genome = self._alphabet.row([])
        self._team = ChoosingTeam((), {})
        self._last_measured: dict[tuple[bytes, int], float] = {}

    @property
    def next_cost(self) -> int:
        return self._size

    def advance(self) -> Progress:
        self._reviewer.count_generation()
        self._course.enter(self._standing.stage)
        polish = self._standing.polish
        losses = (self._polish(polish) if polish else self._search()).mean_losses
        self._reviewer.polishing = self._is_polishing
        best, mean = self._course.fitness(float(losses.min())), self._course.fitness(float(losses.mean()))
        return Progress(self._team, best, mean, self._size)

    @property
    def _is_polishing(self) -> bool:
        return self._standing.polish is not None or self._wants_encore

    @property
    def _wants_encore(self) -> bool:
        is_clumsy = self._reviewer.grade is Grade.ACCEPTED and sizes_of(self._champion[None])[0] > _PLAIN_NODES
        return bool(is_clumsy and self._standing.encore > 0)

    def _search(self) -> Population:
        parents, standing = self._population, self._standing
        if not len(parents.genomes) and self._reviewer.grade is Grade.FAULTY:
            parents = self._first_parents()
        # A champion that lacks only a proof may have a rival with finitely many states.
        bags = self._finite_bags if self._reviewer.grade is Grade.UNFAULTED else self._bags
        survivors = parents.genomes[[parents.best] if len(parents.genomes) else []]
        grown = self._steering.extra_nodes + standing.since_restart // _GENERATIONS_PER_NODE
        most_nodes = min(self._alphabet.most_nodes, _FIRST_NODES + grown)
        if self._wants_encore:
            standing.encore -= 1
            most_nodes = _FIRST_NODES
        population = self._nursery.generation(parents, survivors, bags, self._course.draw(), most_nodes)
        self._population, best = population, population.best
        standing.since_restart += 1

        self._measure(population.genomes[best])
        if self._objective.solves(self._course.fitness(float(population.mean_losses[best]))):
            self._consider(population.genomes[best])
        turn = standing.restarts + 1
        if standing.idle >= IDLE_LIMIT * (turn & -turn):
            standing.restarts += 1
            self._restart()
        return population

    def _first_parents(self) -> Population:
        ancestor = self._steering.ancestor(self._alphabet, self._standing.restarts)
        if ancestor is None:
            return nobody(self._alphabet)
        self._measure(ancestor)
        return only(ancestor)

    def _measure(self, elite: Genome) -> None:
        """Each generation has other cases, so its best team is compared with earlier ones on the yardstick."""
        standing = self._standing
        loss = self._yardstick_loss(elite, standing.stage)
        standing.idle += 1
        if standing.record is None or loss < standing.record:
            standing.record, standing.idle = loss, 0
            self._crown_if_best_yet(elite)
        if loss < _STAGE_LOSS and standing.since_restart >= _STAGE_GENERATIONS and standing.stage + 1 < STAGES:
            standing.stage, standing.record = standing.stage + 1, None

    def _yardstick_loss(self, genome: Genome, stage: int) -> float:
        # The other cores wait meanwhile, and the elite is often the last generation's.
        asked = (genome.tobytes(), stage)
        if asked not in self._last_measured:
            self._last_measured = {asked: float(means_of(self._course.yardstick(stage).losses(genome[None]))[0])}
        return self._last_measured[asked]

    def _crown_if_best_yet(self, genome: Genome) -> None:
        standing = self._standing
        if self._reviewer.grade is Grade.FAULTY:
            loss = self._yardstick_loss(genome, STAGES - 1)
            if standing.champion_record is None or loss < standing.champion_record:
                standing.champion_record = loss
                self._crown(genome)

    def _restart(self) -> None:
        self._population = nobody(self._alphabet)
        self._standing.record = None
        self._standing.idle = self._standing.since_restart = self._standing.stage = 0

    def _consider(self, genome: Genome) -> None:
        """A team that was right on its trial is polished, if the checks and the reviewer find no fault either."""
        if not self._course.finds_fault(genome) and not self._review(genome).counterexample:
            self._begin_polishing(genome)

    def _begin_polishing(self, genome: Genome, setbacks: int = 0) -> None:
        self._restart()
        self._standing.polish = Polish(numbers_of(genome), numbers_of(genome), setbacks=setbacks)

    def _polish(self, polish: Polish) -> Population:
        # Finitely many states allow a proof, so a team that has them keeps them.
        start = self._alphabet.team(self._alphabet.row(polish.start))
        is_finite = all(memory.bounded for memory in start.memories)
        bags = self._finite_bags if is_finite else self._bags
        self._population = population = self._polisher.generation(polish, self._population, bags)
        if self._polisher.is_done(polish):
            self._end_polishing(polish)
        return population

    def _end_polishing(self, polish: Polish) -> None:
        self._standing.polish = None
        self._restart()
        cheapest = self._alphabet.row(polish.cheapest)
        review = self._review(cheapest)
        if polish.setbacks >= _MOST_SETBACKS:
            return
        if review.counterexample:
            self._begin_polishing(self._alphabet.row(polish.start), polish.setbacks + 1)
        elif review.grade is Grade.UNFAULTED:
            found = bounded(cheapest, self._course, self._reviewer)
            if found and self._heed(*found):
                self._begin_polishing(found[0], _MOST_SETBACKS)

    def _review(self, genome: Genome) -> Review:
        review = self._reviewer.review(self._alphabet.team(genome))
        self._heed(genome, review)
        return review

    def _heed(self, genome: Genome, review: Review) -> bool:
        """Whether the team stood its review."""
        if review.counterexample:
            self._course.learn(review.counterexample)
            self._reviewer.retry_champion(self._team, review.counterexample)
        else:
            self._promote(genome, review)
        return not review.counterexample

    def _promote(self, genome: Genome, review: Review) -> None:
        if self._reviewer.promote(review, wins_tie=self._alphabet.team(genome).size <= self._team.size):
            self._crown(genome)

    def _crown(self, genome: Genome) -> None:
        self._champion, self._team = genome.copy(), self._alphabet.team(genome)

    def save(self) -> Any:
        genomes, losses = stored(self._population)
        standing = replace(self._standing, grade=int(self._reviewer.grade), waited=self._reviewer.waited)
        champion = numbers_of(self._champion)
        return vars(_Saved(genomes, losses, champion, standing, self._course.save())) | {"standing": asdict(standing)}

    def load(self, data: Any) -> None:
        saved = typed(data, _Saved)
        self._standing = saved.standing
        if not 0 <= saved.standing.stage < STAGES:
            raise ValueError("its stage is unknown")
        self._reviewer.restore(saved.standing.grade, saved.standing.waited)
        if polish := saved.standing.polish:
            self._alphabet.checked_row(polish.start)
            self._alphabet.checked_row(polish.cheapest)
        self._course.load(saved.course)
        self._crown(self._alphabet.checked_row(saved.champion))
        self._reviewer.polishing = self._is_polishing
        self._population = restored(self._alphabet, saved.genomes, saved.losses)


def _may_be_finite(name: str) -> bool:
    kind = CHOOSABLE_KINDS[name]
    return any(kind(name, gene).bounded for gene in kind.gene_rule.tried)
