"""How `simplify` makes a team smaller, and leaves it a team.

Its trees are written down as rules without guards, the moves of rules change those, and what still has the shape of a
team is read back. The order of such rules means nothing, as a team works out every tree before it updates anything.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from memgp.tasks import Task

from ..formulas.expr import MAX_DEPTH
from ..memories import Choosable, Register
from ..rules.cost import Cost, cost
from ..rules.flow import growing, with_implied_modulus
from ..rules.folding import ONE, ZERO, Folder
from ..rules.listing import Listing, is_output
from ..rules.moves import neighbours
from ..rules.shrinking import descended, equal_forms
from ..rules.syntax import Call, Effect, Input, Name, Node, Rule, Shown, Take, call
from ..rules.vocabulary import spellings
from ..runtime.shrinker import Shrinker
from .naming import FORMS, TEAM_FUNCTIONS, TeamMemory, new_memory
from .nodes import TreeReader, update_rules
from .trees import Trees

SomeTeam = TypeVar("SomeTeam", bound=Trees)


def tidied(team: SomeTeam, shrinker: Shrinker) -> SomeTeam:
    """By what holds for any input."""

    def rewritten(best: SomeTeam) -> Iterator[Listing]:
        listing = _written(best, shrinker.task)
        folder = _folder(listing, shrinker.task)
        yield listing
        for number, rule in enumerate(listing.rules):
            for new in equal_forms(rule, folder, shrinker):
                yield listing.with_rules([*listing.rules[:number], *new, *listing.rules[number + 1 :]])

    return descended(team, lambda best: _cheaper(best, rewritten(best), shrinker.task), shrinker)


def pruned(team: SomeTeam, shrinker: Shrinker) -> SomeTeam:
    task = shrinker.task

    def moved(best: SomeTeam) -> Iterator[Listing]:
        listing = _written(best, task)
        return chain([with_implied_modulus(listing, task)], neighbours(listing, task))

    return descended(team, lambda best: _cheaper(best, moved(best), task), shrinker)


def _folder(listing: Listing, task: Task) -> Folder:
    """A team knows no names: it reads their codes."""
    return Folder(lambda node: False, Folder.of(listing, task).is_finite)


def _cheaper(team: SomeTeam, listings: Iterable[Listing], task: Task) -> Iterator[SomeTeam]:
    to_beat = _cost(team, task)
    for listing in listings:
        changed = _read_back(listing.without_dead_rules(), team, task)
        if changed and (changed.size < team.size or _cost(changed, task) < to_beat):
            yield changed


def _cost(team: Trees, task: Task) -> tuple[int, int, Cost]:
    """Of two teams of one size, that whose registers cannot grow may be proven."""
    listing = _written(team, task)
    return team.size, len(growing(listing)), cost(listing)


def _reader(memories: Iterable[TeamMemory], task: Task) -> TreeReader:
    return TreeReader(list(memories), [Input(name) for name in spellings(tuple(task.inputs))])


def _written(team: Trees, task: Task) -> Listing:
    reader = _reader(team.memories, task)
    trees = {role: reader.node(tree) for role, tree in team.trees.items()}
    rules = [Rule(Effect(role, "", (trees[role],))) for role in team.outputs]
    rules += [rule for memory in team.memories for rule in update_rules(memory, trees)]
    return Listing((*map(Register, team.outputs), *(memory.plain for memory in team.memories)), tuple(rules))


def _read_back(listing: Listing, team: SomeTeam, task: Task) -> SomeTeam | None:
    """None if the rules have what a team cannot hold."""
    listing = listing.with_rules(rule.mapped(_without_minus) for rule in listing.rules)
    effects = [(rule.effect.memory, rule.effect.part) for rule in listing.rules]
    if len(set(effects)) < len(effects) or not all(map(_suits_a_team, listing.rules)):
        return None
    places = {memory.name: place for place, memory in enumerate(team.memories)}
    chosen = [memory for memory in listing.memories if not is_output(memory.name)]
    memories: dict[str, TeamMemory] = {}
    for memory in sorted(chosen, key=lambda memory: places.get(memory.name, len(places))):
        memories[memory.name] = new_memory(memory.kind, _gene(memory, listing), task.inputs, list(memories.values()))
    listing = listing.renamed({name: memory.name for name, memory in memories.items()})

    nodes = {role: _value(listing, role, otherwise=ZERO) for role in team.outputs}
    for each in memories.values():
        nodes |= {role: _role(listing, each, role.partition(".")[2]) for role in each.roles}
    reader = _reader(memories.values(), task)
    trees = {role: reader.tree(node) for role, node in nodes.items()}
    is_shallow = all(tree.depth <= MAX_DEPTH for tree in trees.values())
    return replace(team, memories=tuple(memories.values()), trees=trees) if is_shallow else None


def _without_minus(node: Node) -> Node:
    return call("sub", ZERO, *node.args) if isinstance(node, Call) and node.function == "neg" else node


def _suits_a_team(rule: Rule) -> bool:
    if rule.guard or any(map(is_output, rule.memories_read)):
        return False
    functions = {node.function for node in rule.nodes if isinstance(node, Call)}
    return functions <= TEAM_FUNCTIONS.keys() and not any(isinstance(node, Name | Take) for node in rule.nodes)


def _gene(memory: Choosable, listing: Listing) -> int:
    adds = any(rule.effect.adds for rule in listing.rules if rule.effect.memory == memory.name)
    genes = {"modulus": memory.modulus, "capacity": memory.capacity, "adding": int(adds)}
    return genes.get(FORMS[memory.kind].gene, 0)


def _rule_for(listing: Listing, name: str, part: str) -> Rule | None:
    return next((rule for rule in listing.rules if (rule.effect.memory, rule.effect.part) == (name, part)), None)


def _value(listing: Listing, name: str, otherwise: Node) -> Node:
    rule = _rule_for(listing, name, "")
    if rule is None:
        return ZERO
    value = rule.effect.args[0]
    return value if rule.condition in (None, ONE) else call("if_then_else", rule.trees[0], value, otherwise)


def _role(listing: Listing, memory: TeamMemory, part: str) -> Node:
    if not part:
        return _value(listing, memory.name, otherwise=Shown(memory.name))
    rule = _rule_for(listing, memory.name, memory.plain.takes if part == "pop" else memory.plain.writes)
    if rule is None:
        return ZERO
    if part in ("pop", "push", "write"):
        return rule.condition or ONE
    return rule.effect.args[0 if part == "key" else -1]
