"""neat-python's speciation, with each representative's distance to the whole population found at once.

It forms the same species as its own, which a test holds it to.
"""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import neat
import numpy as np

from memgp.tasks.episode import Floats


class _Genes:
    """The nodes, or the connections, of many genomes. Numbers are compared by their gap, labels by equality."""

    def __init__(self, tables: list[dict[Any, Any]], numbers: Sequence[str], labels: Sequence[str], rules: Any) -> None:
        self._tables, self._sizes, self._rules = tables, np.array([len(table) for table in tables]), rules
        self._read, self._numbers = attrgetter(*numbers, *labels), len(numbers)
        self._columns: dict[Any, tuple[Any, list[Any]]] = {}

    def _column(self, key: Any) -> tuple[Any, list[Any]]:
        """The genomes that have this gene, and an array of each of its attributes."""
        if key not in self._columns:
            owners = [at for at, table in enumerate(self._tables) if key in table]
            rows = [self._read(self._tables[at][key]) for at in owners]
            self._columns[key] = np.array(owners, int), [np.array(values) for values in zip(*rows, strict=True)]
        return self._columns[key]

    def distances(self, genes: dict[Any, Any]) -> Floats:
        total, shared = np.zeros((2, len(self._tables)))
        for key, gene in genes.items():
            owners, columns = self._column(key)
            pairs = enumerate(zip(columns, self._read(gene), strict=False))
            gap = sum(abs(theirs - ours) if at < self._numbers else theirs != ours for at, (theirs, ours) in pairs)
            total[owners] += gap * self._rules.compatibility_weight_coefficient
            shared[owners] += 1
        total += self._rules.compatibility_disjoint_coefficient * (len(genes) + self._sizes - 2 * shared)
        return np.asarray(total / np.maximum(self._sizes, len(genes) or 1))


class Distances:
    def __init__(self, genomes: Sequence[Any], rules: Any) -> None:
        nodes, connections = [genome.nodes for genome in genomes], [genome.connections for genome in genomes]
        self._nodes = _Genes(nodes, ("bias", "response", "time_constant"), ("activation", "aggregation"), rules)
        self._connections = _Genes(connections, ("weight",), ("enabled",), rules)

    def to(self, genome: Any) -> Floats:
        return self._nodes.distances(genome.nodes) + self._connections.distances(genome.connections)


class SpeciesSet(neat.DefaultSpeciesSet):  # type: ignore[misc]
    def speciate(self, config: Any, population: dict[int, Any], generation: int) -> None:
        genomes = [population[key] for key in sorted(population)]
        distances = Distances(genomes, config.genome_config)
        free = np.ones(len(genomes), bool)
        nearest = np.full(len(genomes), self.species_set_config.compatibility_threshold)
        home = np.zeros(len(genomes), int)  # species count from 1
        members: dict[int, list[Any]] = {}

        def represent(species: int, at: int) -> None:
            members[species], free[at] = [genomes[at]], False
            gaps = distances.to(genomes[at])
            closer = gaps < nearest
            nearest[closer], home[closer] = gaps[closer], species

        for key, old in sorted(self.species.items()):
            represent(key, int(np.where(free, distances.to(old.representative), np.inf).argmin()))
        for at in np.flatnonzero(free).tolist():
            if key := int(home[at]):
                members[key].append(genomes[at])
            else:
                key = next(self.indexer)
                self.species[key] = neat.species.Species(key, generation)
                represent(key, at)
        for key, group in members.items():
            self.species[key].update(group[0], {genome.key: genome for genome in group})
        self.genome_to_species = {genome.key: key for key, group in members.items() for genome in group}
