"""Our NEAT search: small feed-forward networks, a smooth score, restarts, and learning from counterexamples."""

from dataclasses import dataclass, field, replace
from typing import Any, Final, Literal

import numpy as np

from ...objectives.smooth import Scores
from ...runtime.data import typed
from ...runtime.layout import thesis_layout
from ...runtime.program import pack
from ...search.learner import Assignment, Progress
from ...search.reviewer import Grade
from .config import Changes, check_config, load_config
from .network import Network
from .search import NeatSearch, check_reach, network_of, new_population, run_generation
from .state import load_population, save_population

# The checkpoint format that first held this search.
FORMAT: Final = 2
# Generations without a better fitness before a restart. A user's config may need longer than ours.
IDLE_LIMIT, IDLE_LIMIT_WITH_CONFIG = 12, 30
POPULATION = 150
GENOME = {
    "num_hidden": "0",
    "initial_connection": "full_direct",
    "weight_init_stdev": "1.5",
    "weight_mutate_rate": "0.8",
    "weight_replace_rate": "0.1",
}
# With these one neuron can tell zero from not zero, or like signs from unlike. A sigmoid of a sum can do neither.
VARIED_NEURONS = {
    "activation_default": "random",
    "activation_options": "sigmoid gauss",
    "aggregation_default": "random",
    "aggregation_options": "sum product",
    "aggregation_mutate_rate": "0.1",
}


@dataclass
class _Standing:
    """How the search is going. `grade` and `waited` are the reviewer's, as they were when it was saved."""

    champion_fitness: float = -1.0
    record: float = -1.0
    idle: int = 0
    grade: int = 0
    waited: int = 0
    # The genomes of this start that have been reviewed and are still alive.
    reviewed: list[int] = field(default_factory=list)


@dataclass
class _Saved:
    format: Literal[2]
    population: Any
    champion: Any
    standing: _Standing
    exam: Any


class TunedNeat:
    """The search of a new run, or else the one with which a checkpoint of format 1 began."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self.search: SmoothSearch | NeatSearch = SmoothSearch(assignment)

    @property
    def next_cost(self) -> int:
        return self.search.next_cost

    def advance(self) -> Progress:
        return self.search.advance()

    def save(self) -> Any:
        return self.search.save()

    def load(self, data: Any) -> None:
        if "format" not in typed(data, dict[str, Any]):
            self.search = NeatSearch(self._assignment)
        self.search.load(data)


class SmoothSearch:
    def __init__(self, assignment: Assignment) -> None:
        self._objective, self._settings, training, self._reviewer = assignment
        self._task = task = self._objective.task
        self.config = load_config(task, self._settings, _changes(assignment))
        check_reach(task, self._settings, training)
        stateless = self.config.genome_config.feed_forward and thesis_layout(task).stateless
        self._exam = self._objective.smooth_exam(training, stateless=stateless)
        self._idle_limit = IDLE_LIMIT_WITH_CONFIG if self._settings.neat_config else IDLE_LIMIT
        self.population: Any = None
        self._champion, self._standing = Network({}, (), ()), _Standing()
        # The latest generation, by the keys of its genomes.
        self._networks: dict[int, Network] = {}
        self._scores = Scores(np.zeros(0), np.zeros(0))

    @property
    def next_cost(self) -> int:
        return max(int(self.config.pop_size), len(self.population.population) if self.population else 0)

    def advance(self) -> Progress:
        standing = self._standing
        if self.population is None:
            check_config(self._task, self._settings)
        if self.population is None or self._is_stuck():
            self.population, standing.record, standing.reviewed = new_population(self.config), -1.0, []
        run_generation(self.population, self._score)

        fitness, smooth = self._scores
        keys = list(self._networks)
        ranking = [keys[at] for at in np.lexsort((-smooth, -fitness))]
        best = float(fitness.max())
        standing.idle = 0 if best > standing.record else standing.idle + 1
        standing.record = max(best, standing.record)
        self._reviewer.count_generation()
        if self._reviewer.grade is Grade.FAULTY and best > standing.champion_fitness:
            self._champion, standing.champion_fitness = self._networks[ranking[0]], best
        if self._objective.solves(best) and self._reviewer.grade is not Grade.ACCEPTED:
            self._review_first_new(ranking[: np.count_nonzero(fitness == best)])
        return Progress(self._champion, best, fitness.mean(), len(fitness))

    def _is_stuck(self) -> bool:
        return self._standing.idle >= self._idle_limit and self._reviewer.grade is not Grade.ACCEPTED

    def _network(self, genome: Any) -> Network:
        return network_of(genome, self.config, self._task, self._settings)

    def _score(self, genomes: list[tuple[int, Any]], config: Any) -> None:
        self._networks = {key: self._network(genome) for key, genome in genomes}
        programs = [network.compile(self._task, shown=False) for network in self._networks.values()]
        self._scores = self._exam.scores(programs)
        for (_, genome), score in zip(genomes, self._scores.smooth.tolist(), strict=True):
            genome.fitness = score

    def _review_first_new(self, perfect: list[int]) -> None:
        """Review one network. Its failure, if it has one, joins the exam."""
        standing = self._standing
        key = next((key for key in perfect if key not in standing.reviewed), None)
        if key is None:
            return
        standing.reviewed = [old for old in standing.reviewed if old in self._networks] + [key]
        network = self._networks[key]
        review = self._reviewer.review(network)
        if review.counterexample:
            program = network.compile(self._task, shown=False)
            self._exam.learn(review.counterexample, pack([program]))
            standing.record = -1.0
            if self._reviewer.grade is Grade.FAULTY:
                self._champion, standing.champion_fitness = network, float(self._exam.scores([program]).fitness[0])
        elif self._reviewer.promote(review):
            self._champion, standing.champion_fitness = network, 100.0

    def save(self) -> Any:
        standing = replace(self._standing, grade=int(self._reviewer.grade), waited=self._reviewer.waited)
        saved = _Saved(FORMAT, save_population(self.population), self._champion.to_data(), standing, self._exam.save())
        return vars(saved) | {"standing": vars(standing)}

    def load(self, data: Any) -> None:
        saved = typed(data, _Saved)
        self.population = load_population(self.config, saved.population)
        for genome in self.population.population.values():
            Network.from_data(self._network(genome).to_data(), self._task)
        self._champion, self._standing = Network.from_data(saved.champion, self._task), saved.standing
        self._reviewer.restore(saved.standing.grade, saved.standing.waited)
        self._exam.load(saved.exam)


def _changes(assignment: Assignment) -> Changes:
    """How our config differs from the thesis's. A user's config is taken as it is."""
    objective, settings, training, _ = assignment
    if settings.neat_config:
        return {}
    has_state = not thesis_layout(objective.task).stateless
    # Links may loop only where nothing else could give a memory, or where further passes are asked for.
    feed_forward = (has_state or objective.needs_no_state(training)) and settings.passes == 1
    # A state must hold its value, which a sigmoid of a sum does most readily.
    neurons = {} if has_state else VARIED_NEURONS
    genome = GENOME | neurons | {"feed_forward": str(feed_forward)}
    return {"NEAT": {"pop_size": str(POPULATION)}, "DefaultGenome": genome}
