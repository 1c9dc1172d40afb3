"""The search for teams that earn rewards. Only the real environment, on fresh seeds, can accept a champion."""

import logging
import random
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from memgp.tasks.environments.recording import Recording
from memgp.tasks.episode import Floats

from ...objectives.returns import Returns
from ...objectives.reward import Reward
from ...runtime.data import typed
from ...search.learner import Assignment, Progress
from ...search.reviewer import Grade
from ..drawing import bags_for
from ..genome import Genome, Genomes, numbers_of
from ..polishing import Polish
from ..population import Population, nobody, only, restored, stored
from ..steering import Steering
from ..team import ChoosingTeam
from .course import Disagreement, RewardCourse
from .delays import delays
from .live import LiveCourse
from .recorded import RecordedCourse
from .survey import alphabet_for, example_rows, recordings_of

# After a restart a team may have so many nodes, and so many more for each output.
_FIRST_NODES, _NODES_PER_OUTPUT = 12, 4
_MOST_SETBACKS = 3


@dataclass
class _Standing:
    """The leader is the best team since the last restart, and `record` its mean return on the yardstick.

    `returns` are the champion's there. After a failed examination, the next must `wait` some generations.
    """

    champion: list[int] = field(default_factory=list)
    returns: list[float] = field(default_factory=list)
    leader: list[int] = field(default_factory=list)
    record: float | None = None
    idle: int = 0
    restarts: int = 0
    since_restart: int = 0
    failures: int = 0
    wait: int = 0
    polish: Polish | None = None


@dataclass
class _Saved:
    """The `rows` decide the alphabet, and an environment that does not repeat would not give them again."""

    rows: list[list[float]]
    genomes: list[list[int]]
    losses: str
    standing: _Standing
    course: Any
    accepted: bool
    recorded: bool
    nothing_better: bool
    environment_steps: int


class RewardSearch:
    def __init__(self, assignment: Assignment) -> None:
        objective, self._settings, training, self._reviewer = assignment
        assert isinstance(objective, Reward)
        self._objective, self._task = objective, objective.task
        self._steering = Steering(self._task, self._settings)
        self._pool = recordings_of(objective, self._settings.seed)
        self._take_course(example_rows(self._task, self._pool or training), self._pool)
        self._population, self._standing = nobody(self._alphabet), _Standing()
        self._team = ChoosingTeam((), {})

    def _take_course(self, rows: Floats, pool: list[Recording]) -> None:
        self._rows, self._objective.recorded = rows, bool(pool)
        self._alphabet = alphabet = alphabet_for(self._task, rows, self._steering)
        self._bags = bags_for(alphabet, self._settings.memory_kinds)
        longest = max((len(recording.inputs) for recording in pool), default=0)
        self._delays = delays(alphabet, self._settings.memory_kinds, longest)
        self._course: RewardCourse
        if pool:
            self._course = RecordedCourse(self._objective, alphabet, self.next_cost, pool)
        else:
            self._course = LiveCourse(self._objective, alphabet, self.next_cost, self._settings.seed)

    @property
    def next_cost(self) -> int:
        return self._settings.population or 0

    def advance(self) -> Progress:
        try:
            progress = self._polish(self._standing.polish) if self._standing.polish else self._search()
        except Disagreement:
            self._fall_back()
            progress = self._search()
        self._reviewer.polishing = self._standing.polish is not None
        return progress

    def _fall_back(self) -> None:
        """All that the recording said is forgotten. Its champion leads the live search, on its real returns."""
        logging.getLogger("memgp").warning(
            "%s does not always act as it was recorded, so the search goes on in the environment itself, more slowly.",
            self._task.name,
        )
        champion, self._standing = self._standing.champion, _Standing()
        self._objective.nothing_better = False
        self._take_course(self._rows, [])
        self._restart()
        if champion:
            self._rank(self._alphabet.row(champion)[None])

    def _search(self) -> Progress:
        standing, course = self._standing, self._course
        ancestor = (
            None
            if standing.since_restart or self._is_settled
            else self._steering.ancestor(self._alphabet, standing.restarts)
        )
        if ancestor is not None:
            self._population = only(ancestor)
            self._rank(ancestor[None])
            if standing.polish:
                return self._polish(standing.polish)
        most_nodes = _FIRST_NODES + _NODES_PER_OUTPUT * self._task.output_count + self._steering.extra_nodes
        most_nodes = min(self._alphabet.most_nodes, most_nodes + standing.since_restart // course.generations_per_node)
        trial = course.draw()
        self._population = course.nursery.generation(self._population, self._given(), self._bags, trial, most_nodes)
        means = trial.mean_returns(self._population.losses)
        standing.since_restart += 1
        standing.idle += 1
        standing.wait = max(0, standing.wait - 1)
        self._rank(_finalists(self._population, means, course.finalists))
        turn = standing.restarts + 1
        if standing.idle >= course.idle_limit * (turn & -turn):
            standing.restarts += 1
            self._restart()
        return Progress(self._team, means.max(), means.mean(), self.next_cost)

    def _given(self) -> Genomes:
        """The teams that are not bred: the leader, and the next of the delays."""
        leader, share = self._standing.leader, self.next_cost // 3
        first = share * self._standing.since_restart
        return np.vstack([*([self._alphabet.row(leader)] if leader else []), self._delays[first : first + share]])

    def _rank(self, genomes: Genomes) -> None:
        """Each generation has other episodes, so its best teams are compared with earlier ones on the yardstick."""
        standing = self._standing
        scores = [Returns.of(self._task, returns) for returns in self._course.measure(genomes).tolist()]
        genome, score = max(zip(genomes, scores, strict=True), key=lambda pair: pair[1].mean_return)
        if standing.record is None or score.mean_return > standing.record:
            standing.leader, standing.record, standing.idle = numbers_of(genome), score.mean_return, 0
        is_best_yet = not standing.returns or score.mean_return > Returns.of(self._task, standing.returns).mean_return
        if not self._is_settled:
            if is_best_yet:
                self._course.confirm(genome)
                self._crown(genome, score.returns)
            if not standing.wait:
                self._consider(genome, score)
        elif is_best_yet and score.passes and self._passes_examination(genome):
            self._settle(genome, score)

    @property
    def _is_settled(self) -> bool:
        return self._reviewer.solved or self._objective.nothing_better

    def _consider(self, genome: Genome, score: Returns) -> None:
        if score.passes and self._passes_examination(genome):
            self._reviewer.grade = Grade.ACCEPTED
            self._settle(genome, score)
        elif self._course.allows_no_better(genome):
            self._objective.nothing_better = True
            self._settle(genome, score)

    def _passes_examination(self, genome: Genome) -> bool:
        program = self._alphabet.team(genome).compile(self._task).pruned()
        seed = self._objective.shortfall(program, random.getrandbits(62))
        if seed is not None:
            self._course.learn(genome, seed)
            self._standing.failures += 1
            self._standing.wait = self._standing.failures * self._course.wait_per_failure
        return seed is None

    def _settle(self, genome: Genome, score: Returns) -> None:
        self._crown(genome, score.returns)
        self._restart()
        self._standing.polish = Polish(numbers_of(genome), numbers_of(genome))

    def _restart(self) -> None:
        standing, self._population = self._standing, nobody(self._alphabet)
        standing.leader, standing.record, standing.idle, standing.since_restart = [], None, 0, 0

    def _polish(self, polish: Polish) -> Progress:
        self._population, evaluations, is_done = self._course.polish(polish, self._population, self._bags)
        if is_done:
            self._end_polishing(polish)
        mean = Returns.of(self._task, self._standing.returns).mean_return
        return Progress(self._team, mean, mean, evaluations)

    def _end_polishing(self, polish: Polish) -> None:
        """The cheapest form is examined as the first was. If it fails, polishing begins again with that lesson."""
        self._standing.polish = None
        self._restart()
        if polish.cheapest == polish.start:
            return
        cheapest = self._alphabet.row(polish.cheapest)
        holds = self._passes_examination if self._reviewer.solved else self._course.allows_no_better
        if holds(cheapest):
            self._crown(cheapest, self._course.measure(cheapest[None])[0].tolist())
        elif polish.setbacks < _MOST_SETBACKS:
            self._standing.polish = Polish(polish.start, polish.start, setbacks=polish.setbacks + 1)

    def _crown(self, genome: Genome, returns: list[float]) -> None:
        self._standing.champion, self._standing.returns = numbers_of(genome), returns
        self._team, self._objective.standing = self._alphabet.team(genome), Returns.of(self._task, returns)

    def save(self) -> Any:
        (genomes, losses), found = stored(self._population), self._objective.effort()
        rows, accepted = self._rows.tolist(), self._reviewer.solved
        saved = _Saved(rows, genomes, losses, self._standing, self._course.save(), accepted, **found)
        return vars(saved) | {"standing": asdict(self._standing)}

    def load(self, data: Any) -> None:
        saved = typed(data, _Saved)
        self._standing = standing = saved.standing
        if not saved.rows or not standing.returns:
            raise ValueError("its examples or its returns are missing")
        if saved.recorded and not self._pool:
            raise ValueError("its environment can no longer be recorded")
        rows = np.array(saved.rows).reshape(len(saved.rows), len(self._task.inputs))
        self._take_course(rows, self._pool if saved.recorded else [])
        try:
            self._course.load(saved.course)
        except Disagreement:
            raise ValueError("its environment can no longer be recorded") from None
        polished = [standing.polish.start, standing.polish.cheapest] if standing.polish else []
        for numbers in [standing.leader or standing.champion, *polished]:
            self._alphabet.checked_row(numbers)
        self._crown(self._alphabet.checked_row(standing.champion), standing.returns)
        self._population = restored(self._alphabet, saved.genomes, saved.losses)
        self._reviewer.grade = Grade.ACCEPTED if saved.accepted else Grade.FAULTY
        self._reviewer.polishing = standing.polish is not None
        self._objective.nothing_better, self._objective.environment_steps = (
            saved.nothing_better,
            saved.environment_steps,
        )


def _finalists(population: Population, means: Floats, count: int) -> Genomes:
    """The teams that earned most, the smaller first, and each once."""
    found: dict[bytes, int] = {}
    for index in np.lexsort((population.sizes, -means)).tolist():
        found.setdefault(population.genomes[index].tobytes(), index)
        if len(found) == count:
            break
    return population.genomes[list(found.values())]
