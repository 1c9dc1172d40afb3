"""neat-python evolves the genomes; our executor scores them."""

from dataclasses import dataclass
from typing import Any

import neat
import numpy as np

from memgp.tasks import InputError, Task
from memgp.tasks.episode import Floats

from ..data import typed
from ..learner import Check, Progress, training_episodes
from ..program import pack
from ..scoring import EpisodeScorer
from ..settings import Settings
from .config import load_config
from .network import Network
from .state import load_population, save_population

# The tuned search starts afresh after this many generations without a better fitness.
IDLE_LIMIT = 30


@dataclass
class _Saved:
    population: Any
    champion: Any
    champion_fitness: float
    record: float = -1.0
    idle: int = 0


class NeatSearch:
    def __init__(self, task: Task, settings: Settings, check: Check | None) -> None:
        self._task, self._passes = task, settings.passes
        self.config = load_config(task, settings)
        self._scorer = EpisodeScorer(task, training_episodes(task, settings))
        self.population: Any = None
        self._fitness: Floats = np.zeros(0)
        self._champion, self._champion_fitness = Network({}, (), ()), -1.0
        self._restarts, self._record, self._idle = settings.search == "tuned", -1.0, 0

    def advance(self) -> Progress:
        if self._restarts and self._idle >= IDLE_LIMIT and self._champion_fitness < 100:
            self.population, self._record = None, -1.0
        try:
            self.population = self.population or neat.Population(self.config)
            self.population.run(self._score, 1)
        except neat.CompleteExtinctionException:
            raise InputError("every species died out. Set reset_on_extinction = True in the config.") from None
        except RuntimeError as error:  # neat-python checks some items only when it comes to use them
            raise InputError(f"the NEAT config: {error}.") from None
        self.population.reproduction.ancestors.clear()  # it would grow for ever
        fitness = self._fitness
        best = float(fitness.max())
        self._idle, self._record = 0 if best > self._record else self._idle + 1, max(best, self._record)
        return Progress(self._champion, best, fitness.mean(), len(fitness), self._champion_fitness == 100)

    def network(self, genome: Any) -> Network:
        genes = self.config.genome_config
        return Network.from_genome(genome, self._task.roles[: genes.num_outputs], self._passes, genes.feed_forward)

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
        return vars(_Saved(population, champion, self._champion_fitness, self._record, self._idle))

    def load(self, data: Any) -> None:
        saved = typed(data, _Saved)
        self.population = load_population(self.config, saved.population)
        self._record, self._idle = saved.record, saved.idle
        for genome in self.population.population.values():
            Network.from_data(self.network(genome).to_data(), self._task)
        self._champion, self._champion_fitness = Network.from_data(saved.champion, self._task), saved.champion_fitness
