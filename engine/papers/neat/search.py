"""The thesis's NEAT search: neat-python evolves the genomes, and our executor scores them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import neat
import numpy as np

from memgp.tasks import Episode, InputError, Task
from memgp.tasks.episode import Floats

from ...runtime.data import typed
from ...runtime.layout import thesis_layout
from ...runtime.program import pack
from ...search.learner import Assignment, Progress
from ...search.settings import ConfigError, Settings
from .config import check_config, load_config, states_single_mutation
from .network import Network
from .state import load_population, save_population

# In a checkpoint of format 1, `tuned` is this search, with a restart after this many idle generations.
IDLE_LIMIT = 30


@dataclass
class _Saved:
    population: Any
    champion: Any
    champion_fitness: float
    record: float = -1.0
    idle: int = 0
    # A checkpoint without this is of a run that had it on, unless its config said otherwise.
    single_structural_mutation: bool | None = None


class NeatSearch:
    def __init__(self, assignment: Assignment) -> None:
        objective, settings, training, self._reviewer = assignment
        self._task, self._settings = objective.task, settings
        self.config = load_config(self._task, settings)
        self._scorer = objective.scorer(training)
        check_reach(self._task, settings, training)
        self.population: Any = None
        self._fitness: Floats = np.zeros(0)
        self._champion, self._champion_fitness = Network({}, (), ()), -1.0
        self._restarts, self._record, self._idle = settings.search == "tuned", -1.0, 0

    @property
    def next_cost(self) -> int:
        return max(int(self.config.pop_size), len(self.population.population) if self.population else 0)

    def advance(self) -> Progress:
        if self.population is None:
            check_config(self._task, self._settings)
        if self._restarts and self._idle >= IDLE_LIMIT and not self._reviewer.solved:
            self.population, self._record = None, -1.0
        self.population = self.population or new_population(self.config)
        run_generation(self.population, self._score)
        fitness = self._fitness
        best = float(fitness.max())
        self._idle = 0 if best > self._record else self._idle + 1
        self._record = max(best, self._record)
        self._reviewer.grade_by_fitness(self._champion_fitness)
        return Progress(self._champion, best, fitness.mean(), len(fitness))

    def network(self, genome: Any) -> Network:
        return network_of(genome, self.config, self._task, self._settings)

    def _score(self, genomes: list[tuple[int, Any]], config: Any) -> None:
        networks = [self.network(genome) for _, genome in genomes]
        self._fitness = self._scorer.fitness(pack([n.compile(self._task, shown=False) for n in networks]))
        for (_, genome), fitness in zip(genomes, self._fitness.tolist(), strict=True):
            genome.fitness = fitness
        best = int(self._fitness.argmax())
        if self._fitness[best] > self._champion_fitness:
            self._champion, self._champion_fitness = networks[best], float(self._fitness[best])

    def save(self) -> Any:
        population, champion = save_population(self.population), self._champion.to_data()
        single = self.config.genome_config.single_structural_mutation
        return vars(_Saved(population, champion, self._champion_fitness, self._record, self._idle, single))

    def load(self, data: Any) -> None:
        saved = typed(data, _Saved)
        if saved.single_structural_mutation is not None:
            self.config.genome_config.single_structural_mutation = saved.single_structural_mutation
        elif not states_single_mutation(self._task, self._settings):
            self.config.genome_config.single_structural_mutation = True
        self.population = load_population(self.config, saved.population)
        self._record, self._idle = saved.record, saved.idle
        for genome in self.population.population.values():
            Network.from_data(self.network(genome).to_data(), self._task)
        self._champion, self._champion_fitness = Network.from_data(saved.champion, self._task), saved.champion_fitness
        self._reviewer.grade_by_fitness(self._champion_fitness)


def new_population(config: Any) -> Any:
    with _late_config_faults():
        return neat.Population(config)


def run_generation(population: Any, score: Callable[[list[tuple[int, Any]], Any], None]) -> None:
    """Let `score` give each genome its fitness, then breed the next generation."""
    with _late_config_faults():
        population.run(score, 1)
    population.reproduction.ancestors.clear()  # it would grow for ever


@contextmanager
def _late_config_faults() -> Iterator[None]:
    try:
        yield
    except neat.CompleteExtinctionException:
        raise ConfigError("every species died out. Set reset_on_extinction = True.") from None
    except RuntimeError as error:  # neat-python checks some items only when it comes to use them
        raise ConfigError(f"{error}.") from None


def network_of(genome: Any, config: Any, task: Task, settings: Settings) -> Network:
    genes = config.genome_config
    roles = thesis_layout(task).roles[: genes.num_outputs]
    return Network.from_genome(genome, roles, settings.passes, genes.feed_forward)


def check_reach(task: Task, settings: Settings, training: list[Episode]) -> None:
    """Without a user's config, every neuron gives a value from 0 to 1."""
    if task.uses_list or settings.neat_config:
        return
    answers = np.concatenate([episode.answers for episode in training])
    beyond = answers[(answers < -task.tolerance) | (answers > 1 + task.tolerance)]
    if len(beyond):
        raise InputError(
            f"method neat cannot learn {task.name}: it asks for the answer {beyond[0]:g}, and a sigmoid lies within "
            "0 to 1. Use method linear or trees, or a NEAT config with another activation, such as identity."
        )
