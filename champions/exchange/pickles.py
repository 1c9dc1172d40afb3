"""Pickles of DEAP trees and of NEAT genomes: one champion, or a dict of them as the thesis's scripts save."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count
from types import SimpleNamespace
from typing import Any, TypeVar

from memgp.engine.formulas.expr import MAX_NODES
from memgp.engine.papers.neat.network import MAX_GENES, Network
from memgp.engine.papers.trees.team import Team
from memgp.engine.runtime.agent import Agent
from memgp.engine.runtime.layout import thesis_layout
from memgp.tasks import InputError, Task
from memgp.tasks.errors import about

from .deap_names import Translator, inputs_needed
from .neat_layout import Layout
from .source import MAX_CHAMPIONS, Reading, Source
from .unpickling import Inert, unpickle

T = TypeVar("T")

NEEDS_NO_CONFIG = "it holds no pickled NEAT genome, so a NEAT config says nothing about it. Leave the config out."
_NUMBERED = re.compile(r"champion_[0-9]{1,10}")
_MAX_TREES = 10
_MAX_NAME, _MAX_DIGITS = 50, 400


def read_pickle(content: bytes, layout: Layout | None) -> Source:
    champions = _by_name(unpickle(content))
    if any(map(_is_genome, champions.values())):
        return _Genomes(_each(champions, _genes), layout)
    teams = _Teams(_each(champions, _texts))
    if layout:
        raise InputError(NEEDS_NO_CONFIG)
    return teams


def _by_name(loaded: Any) -> dict[str, Any]:
    """Names become file names, so only a key like champion_7 is kept. The other champions are named by their place."""
    if not isinstance(loaded, dict):
        return {"champion_1": loaded}
    if not 0 < len(loaded) <= MAX_CHAMPIONS:
        raise InputError(f"a file must hold from 1 to {MAX_CHAMPIONS:,} champions, not {len(loaded):,}.")
    champions: dict[str, Any] = {}
    for position, (key, champion) in enumerate(loaded.items(), 1):
        is_numbered = isinstance(key, str) and _NUMBERED.fullmatch(key)
        name = key if is_numbered and key not in champions else f"champion_{position}"
        if name in champions:
            name += "b"
        champions[name] = champion
    return champions


def _each(champions: Mapping[str, Any], convert: Callable[[Any], T]) -> dict[str, T]:
    converted = {}
    for name, champion in champions.items():
        with about(name):
            try:
                converted[name] = convert(champion)
            except InputError:
                raise
            except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
                raise InputError("this is neither a list of DEAP trees nor a NEAT genome.") from None
    return converted


@dataclass(frozen=True)
class _Teams:
    """Each champion's trees as text, in the order of the roles."""

    texts: dict[str, list[str]]

    @property
    def inputs(self) -> int:
        return inputs_needed(text for texts in self.texts.values() for text in texts)

    def read(self, task: Task) -> Reading:
        translator = Translator(task.input_names)
        agents = _each(self.texts, lambda texts: _team(texts, task, translator))
        return Reading(agents, translator.assumptions)


def _team(texts: list[str], task: Task, translator: Translator) -> Agent:
    most = len(thesis_layout(task).roles)
    fewest = most if "state" in task.feedback else most - 1  # pop_tail may be left out where it is the last role
    if not fewest <= len(texts) <= most:
        raise InputError(f"it has {len(texts)} trees, but {task.name} has {most} roles. Is the task right?")
    trees = {}
    for role, text in zip(thesis_layout(task).roles, texts, strict=False):
        with about(role):
            trees[role] = str(translator.parse(text))
    return Team.from_data(trees, task)


def _texts(trees: Any) -> list[str]:
    if not isinstance(trees, list | tuple) or not all(isinstance(tree, Inert) and tree for tree in trees):
        raise TypeError
    if len(trees) > _MAX_TREES:
        raise InputError(f"it has {len(trees):,} trees, and a champion has one for each role.")
    return [_text(tree) for tree in trees]


def _text(tree: Inert) -> str:
    """DEAP's text form, which then goes through the same parser as any other."""
    if len(tree) > MAX_NODES:
        raise InputError(f"a tree has more than the limit of {MAX_NODES:,} nodes.")
    stack: list[str] = []
    for node in reversed(tree):
        if "arity" in node.fields:
            operands = [stack.pop() for _ in range(node.fields["arity"])]
            stack.append(f"{_name(node)}({', '.join(operands)})")
        elif isinstance(node.fields.get("value"), int | float):
            stack.append(repr(node.fields["value"])[:_MAX_DIGITS])
        else:
            stack.append(_name(node))
    (text,) = stack
    return text


def _name(node: Inert) -> str:
    name = node.fields["name"]
    if not isinstance(name, str):
        raise TypeError
    return name[:_MAX_NAME]


def _is_genome(champion: Any) -> bool:
    return isinstance(champion, Inert) and "connections" in champion.fields


def _genes(genome: Inert) -> SimpleNamespace:
    """The genome with its genes' fields as attributes, as neat-python has them."""
    nodes, connections = genome.fields["nodes"], genome.fields["connections"]
    if len(nodes) + len(connections) > MAX_GENES:
        raise InputError(f"the genome has more than the limit of {MAX_GENES:,} genes.")
    if not all(isinstance(source, int) for source, _ in connections):
        raise TypeError
    return SimpleNamespace(
        nodes={key: SimpleNamespace(**gene.fields) for key, gene in nodes.items()},
        connections={key: SimpleNamespace(**gene.fields) for key, gene in connections.items()},
    )


@dataclass(frozen=True)
class _Genomes:
    genomes: dict[str, SimpleNamespace]
    layout: Layout | None

    @property
    def inputs(self) -> int:
        if self.layout:
            return self.layout.inputs
        return max((-source for genome in self.genomes.values() for source, _ in genome.connections), default=0)

    def read(self, task: Task) -> Reading:
        layout = self.layout or self._likely_layout(task)
        roles = layout.roles(task)

        def network(genome: SimpleNamespace) -> Agent:
            unchecked = Network.from_genome(genome, roles, feed_forward=layout.feed_forward)
            return Network.from_data(unchecked.to_data(), task)

        return Reading(_each(self.genomes, network), self._assumptions(roles))

    def _likely_layout(self, task: Task) -> Layout:
        """Recurrent, as in the thesis. The outputs are the first keys, and every genome has them."""
        genomes = self.genomes.values()
        shared_keys = next(key for key in count() if any(key not in genome.nodes for genome in genomes))
        return Layout(len(task.input_names), min(shared_keys, len(thesis_layout(task).roles)), feed_forward=False)

    def _assumptions(self, roles: tuple[str, ...]) -> tuple[str, ...]:
        if not self.layout:
            outputs = ", ".join(f"{key} ({role})" for key, role in enumerate(roles))
            return (
                f"Assumed a recurrent network whose outputs are the nodes {outputs}. "
                "A genome says neither: give its NEAT config (--neat-config) to be sure.",
            )
        if self.layout.feed_forward and any(map(_has_unfed_node, self.genomes.values())):
            return ("Assumed that a node with no input fires on its bias, as in neat-python 2.0.",)
        return ()


def _has_unfed_node(genome: SimpleNamespace) -> bool:
    fed = {target for (_, target), gene in genome.connections.items() if gene.enabled}
    return bool(genome.nodes.keys() - fed)
