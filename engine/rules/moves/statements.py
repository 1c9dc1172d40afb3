"""Moves that drop a rule or a part of one, or fold it into another."""

from collections.abc import Iterator
from dataclasses import replace

from ..listing import Listing
from ..syntax import Effect, Rule, Shown, Take
from .draft import Draft, replacing


def without_a_rule(draft: Draft) -> Iterator[Listing]:
    largest_first = sorted(range(len(draft.rules)), key=lambda number: -draft.rules[number].size)
    yield from (draft.with_rules({number: []}) for number in largest_first)


def without_a_condition(draft: Draft) -> Iterator[Listing]:
    for number, rule in enumerate(draft.rules):
        if rule.condition is not None:
            yield draft.with_rules({number: [replace(rule, condition=None)]})


def with_a_register_inlined(draft: Draft) -> Iterator[Listing]:
    """The rules that read what a rule wrote work it out themselves: the next one, all later ones, or all."""
    for number, rule in enumerate(draft.rules):
        if rule.effect.part:
            continue
        name, inline = rule.effect.memory, replacing(Shown(rule.effect.memory), rule.effect.args[0])
        readers = [at for at, other in enumerate(draft.rules) if at != number and name in other.memories_read]
        later = [at for at in readers if at > number]
        for chosen in filter(None, (later[:1], later, readers)):
            yield draft.with_rules({number: []} | {at: draft.folded(draft.rules[at].mapped(inline)) for at in chosen})


def with_a_pop_moved(draft: Draft) -> Iterator[Listing]:
    """`x = stack.top` and `stack.pop()` become `x = stack.pop()`. A rule that is there for its pop becomes that."""
    for number, rule in enumerate(draft.rules):
        for node in rule.nodes:
            if isinstance(node, Take):
                yield draft.with_rules({number: [replace(rule, effect=Effect(node.memory, node.part, ()))]})
        if not rule.effect.args:
            yield from _popping_where_it_reads(draft, number, rule)


def _popping_where_it_reads(draft: Draft, number: int, pop: Rule) -> Iterator[Listing]:
    memory = draft.listing.by_name[pop.effect.memory]
    top, take = Shown(memory.name, memory.shown_parts[0]), Take(memory.name, memory.takes)
    for at, reader in enumerate(draft.rules):
        if at != number and top in reader.nodes:
            taking = reader.mapped(replacing(top, take))
            for guard in dict.fromkeys([pop.guard, reader.guard]):
                yield draft.with_rules({number: [], at: [replace(taking, guard=guard)]})
            if pop.condition is not None and reader.condition is None:
                yield draft.with_rules({number: [], at: [replace(taking, guard=pop.guard, condition=pop.condition)]})
