"""A neat-python population as plain data, so that a checkpoint needs no pickle and leaves the run as it was."""

from itertools import count
from typing import Any, NamedTuple

import neat

from ...runtime.data import typed
from .genes import ConnectionGene, NodeGene

_NODE_FIELDS = ("bias", "response", "activation", "aggregation", "time_constant")


class _Genome(NamedTuple):
    key: int
    nodes: list[tuple[int, float, float, str, str, float]]
    # Source, target, innovation, weight, enabled.
    connections: list[tuple[int, int, int, float, bool]]


class _Species(NamedTuple):
    key: int
    created: int
    last_improved: int
    record: list[float]
    representative: int
    members: list[int]


class _Population(NamedTuple):
    generation: int
    innovations: int
    # The next key of a genome, of a species and of a node.
    next_keys: tuple[int, int, int | None]
    genomes: list[_Genome]
    species: list[_Species]


def _counters(population: Any) -> list[tuple[Any, str]]:
    return [
        (population.reproduction, "genome_indexer"),
        (population.species, "indexer"),
        (population.config.genome_config, "node_indexer"),
    ]


def _set_counters(population: Any, next_keys: Any) -> None:
    for (owner, name), key in zip(_counters(population), next_keys, strict=True):
        setattr(owner, name, None if key is None else count(key))


def save_population(population: Any) -> Any:
    # Reading a counter consumes a key, so each is wound back.
    next_keys: Any = [next(getattr(owner, name) or iter([None])) for owner, name in _counters(population)]
    _set_counters(population, next_keys)
    genomes = [
        _Genome(
            key,
            [(node, *(getattr(gene, name) for name in _NODE_FIELDS)) for node, gene in genome.nodes.items()],
            [(*ends, gene.innovation, gene.weight, gene.enabled) for ends, gene in genome.connections.items()],
        )
        for key, genome in population.population.items()
    ]
    species = [
        _Species(key, s.created, s.last_improved, sorted(s.fitness_history)[-1:], s.representative.key, [*s.members])
        for key, s in population.species.species.items()
    ]
    innovations = population.reproduction.innovation_tracker.global_counter
    return _Population(population.generation, innovations, next_keys, genomes, species)._asdict()


def load_population(config: Any, data: Any) -> Any:
    saved = typed([typed(data, dict[str, Any])[name] for name in _Population._fields], _Population)
    genomes = {genome.key: _genome(genome) for genome in saved.genomes}
    next_genome, next_species, next_node = saved.next_keys
    nodes = [key for genome in genomes.values() for key in genome.nodes]
    members = sorted(member for species in saved.species for member in species.members)
    reused = next_genome <= max(genomes) or next_species <= max(species.key for species in saved.species)
    if reused or members != sorted(genomes) or (next_node is not None and next_node <= max(nodes)):
        raise ValueError("its genomes and species do not agree")
    species_set = config.species_set_type(config.species_set_config, None)
    for key, created, last_improved, record, representative, members in saved.species:
        species = species_set.species[key] = neat.species.Species(key, created)
        species.last_improved, species.fitness_history = last_improved, record
        species.update(genomes[representative], {member: genomes[member] for member in members})
    population = neat.Population(config, (genomes, species_set, saved.generation))
    population.reproduction.innovation_tracker.global_counter = saved.innovations
    _set_counters(population, saved.next_keys)
    return population


def _genome(saved: _Genome) -> Any:
    genome = neat.DefaultGenome(saved.key)
    for key, *values in saved.nodes:
        genome.nodes[key] = NodeGene(key)
        vars(genome.nodes[key]).update(zip(_NODE_FIELDS, values, strict=True))
    for source, target, innovation, weight, enabled in saved.connections:
        if target not in genome.nodes or (source >= 0 and source not in genome.nodes):
            raise ValueError("a connection has no neuron at its end")
        gene = genome.connections[source, target] = ConnectionGene((source, target), innovation)
        gene.weight, gene.enabled = weight, enabled
    return genome
