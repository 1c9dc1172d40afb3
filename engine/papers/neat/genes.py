"""neat-python's genes without their look-ups by name, which would take most of a run's time.

They draw the same random numbers and give the same values as its own, which a test holds them to.
"""

from collections.abc import Callable
from random import gauss, random
from typing import Any

import neat
from neat.genes import DefaultConnectionGene, DefaultNodeGene

_KEEP_DISABLED = 0.75


def use_fast_genes(config: Any) -> None:
    genes = config.genome_config
    genes.node_gene_type, genes.connection_gene_type = NodeGene, ConnectionGene
    genes.node_mutations = [_mutation(attribute, genes) for attribute in NodeGene._gene_attributes]
    genes.connection_mutations = [_mutation(attribute, genes) for attribute in ConnectionGene._gene_attributes]


def _mutation(attribute: Any, genes: Any) -> Callable[[Any, Any], Any]:
    if not isinstance(attribute, neat.attributes.FloatAttribute):
        return attribute.mutate_value  # type: ignore[no-any-return]
    items = ("mutate_rate", "replace_rate", "mutate_power", "min_value", "max_value")
    nudged, replaced, power, low, high = (getattr(genes, f"{attribute.name}_{item}") for item in items)
    changed = nudged + replaced
    mean, spread, start = (getattr(genes, f"{attribute.name}_init_{item}") for item in ("mean", "stdev", "type"))

    def mutate(value: float, genes: Any) -> Any:
        draw = random()
        if draw < nudged:
            value += gauss(0.0, power)
        elif draw >= changed:
            return value
        elif start == "gaussian":
            value = gauss(mean, spread)
        else:
            return attribute.init_value(genes)
        return high if value > high else low if value < low else value

    return mutate


class NodeGene(DefaultNodeGene):  # type: ignore[misc]
    def _with(self, *values: Any) -> "NodeGene":
        gene = object.__new__(NodeGene)
        gene.key = self.key
        gene.bias, gene.response, gene.activation, gene.aggregation, gene.time_constant = values
        return gene

    def copy(self) -> "NodeGene":
        return self._with(self.bias, self.response, self.activation, self.aggregation, self.time_constant)

    def crossover(self, mate: "NodeGene") -> "NodeGene":
        return self._with(
            (self if random() > 0.5 else mate).bias,
            (self if random() > 0.5 else mate).response,
            (self if random() > 0.5 else mate).activation,
            (self if random() > 0.5 else mate).aggregation,
            (self if random() > 0.5 else mate).time_constant,
        )

    def mutate(self, genes: Any) -> None:
        bias, response, activation, aggregation, time_constant = genes.node_mutations
        self.bias: float = bias(self.bias, genes)
        self.response: float = response(self.response, genes)
        self.activation: str = activation(self.activation, genes)
        self.aggregation: str = aggregation(self.aggregation, genes)
        self.time_constant: float = time_constant(self.time_constant, genes)


class ConnectionGene(DefaultConnectionGene):  # type: ignore[misc]
    def _with(self, weight: float, enabled: bool) -> "ConnectionGene":
        gene = object.__new__(ConnectionGene)
        gene.key, gene.innovation, gene.weight, gene.enabled = self.key, self.innovation, weight, enabled
        return gene

    def copy(self) -> "ConnectionGene":
        return self._with(self.weight, self.enabled)

    def crossover(self, mate: "ConnectionGene") -> "ConnectionGene":
        weight, enabled = (self if random() > 0.5 else mate).weight, (self if random() > 0.5 else mate).enabled
        stays_off = not (self.enabled and mate.enabled) and random() < _KEEP_DISABLED
        return self._with(weight, enabled and not stays_off)

    def mutate(self, genes: Any) -> None:
        weight, enabled = genes.connection_mutations
        self.weight: float = weight(self.weight, genes)
        self.enabled: bool = enabled(self.enabled, genes)
