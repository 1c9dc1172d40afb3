"""Moves on memories."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations, product

from memgp.tasks import Task

from ...memories import CHOOSABLE_KINDS, Choosable, Register
from ...memories.choosable import MAX_MODULUS
from ..flow import SomeListing, growing
from ..folding import ONE, ZERO, is_call
from ..listing import Listing, is_output
from ..parsing import with_start_wrapped
from ..printing import implied_kind
from ..syntax import Effect, Input, Node, Number, Reading, Rule, Shown, Take, call
from ..vocabulary import free_name, spellings
from .draft import Draft

_DELAYS = range(2, 9)


def with_plain_names(listing: SomeListing, task: Task) -> SomeListing:
    """`register`, `register2`, `stack` and so on, in the order in which the rules mention them. A user's name stays."""
    names: dict[str, str] = {}
    for memory in listing.memories:
        if _is_plain(memory.name):
            names[memory.name] = free_name(memory.kind, [*spellings(tuple(task.inputs)), *names.values()])
    return listing.renamed(names)


def _is_plain(name: str) -> bool:
    return implied_kind(name) in CHOOSABLE_KINDS


def _reading_as(name: str, new: Node) -> Callable[[Node], Node]:
    return lambda node: new if isinstance(node, Reading) and node.memory == name else node


def without_a_memory(draft: Draft) -> Iterator[Listing]:
    """A leaf stands wherever it was read."""
    inputs = [leaf for leaf in draft.leaves if isinstance(leaf, Input)]
    for memory in draft.listing.memories:
        if any(memory.name in rule.memories_read for rule in draft.rules):
            for leaf in dict.fromkeys([Number(memory.start), ZERO, ONE, *inputs]):
                yield draft.mapped(_reading_as(memory.name, leaf))


def with_two_merged(draft: Draft) -> Iterator[Listing]:
    """One memory is read in the place of another of its kind, or takes over its writes too."""
    listing = draft.listing
    named_last = sorted(listing.memories, key=lambda memory: not _is_plain(memory.name))  # a user's name is kept
    for gone, kept in permutations(named_last, 2):
        if gone.kind != kept.kind or is_output(gone.name):
            continue
        rules = listing.renamed({gone.name: kept.name}).rules
        only_read = [new for old, new in zip(listing.rules, rules, strict=True) if old.effect.memory != gone.name]
        yield listing.with_rules(only_read)
        merged = listing.with_rules(folded for rule in rules for folded in draft.folded(rule))
        yield merged
        yield merged.with_memory(replace(gone, name=kept.name))


def with_a_stated_modulus(draft: Draft) -> Iterator[Listing]:
    """`x = (x + 1) % 3` becomes `modulo 3 x`."""
    for place in draft.places:
        rule, node = draft.rules[place.rule], place.node
        if rule.effect.args and node is rule.effect.args[-1] and is_call(node, "mod"):
            divisor, memory = node.args[1], draft.listing.by_name[rule.effect.memory]
            if isinstance(divisor, Number) and float(divisor.value).is_integer() and 1 < divisor.value <= MAX_MODULUS:
                wrapping = with_start_wrapped(replace(memory, modulus=int(divisor.value)))
                yield draft.with_node(place, node.args[0]).with_memory(wrapping)


def with_a_plainer_declaration(draft: Draft) -> Iterator[Listing]:
    """A memory that would grow keeps a modulus, without which it could not be proven."""
    listing, classes = draft.listing, draft.task.class_count or 0
    for memory in listing.memories:
        if memory.start:
            yield from (listing.with_memory(with_start_wrapped(replace(memory, start=new))) for new in (0.0, 1.0))
        if memory.capacity:
            yield listing.with_memory(replace(memory, capacity=0))
        if memory.modulus and memory.name not in growing(plain := listing.with_memory(replace(memory, modulus=0))):
            yield plain
        for modulus in (2, classes):
            if 1 < modulus < memory.modulus:
                yield listing.with_memory(with_start_wrapped(replace(memory, modulus=modulus)))


def with_a_delay_line(draft: Draft) -> Iterator[Listing]:
    """A queue whose pops only keep it short gets a capacity instead, and one push on every step."""
    for memory in draft.listing.memories:
        pushes = [rule for rule in draft.rules if rule.effect.memory == memory.name and rule.effect.args]
        for push, capacity in product(pushes, _DELAYS) if memory.has_capacity else ():
            others = [rule for rule in draft.rules if rule.effect.memory != memory.name]
            rules = [rule.mapped(_peeking(memory)) for rule in [*others, Rule(push.effect)]]
            yield draft.listing.with_rules(rules).with_memory(replace(memory, capacity=capacity))


def _peeking(memory: Choosable) -> Callable[[Node], Node]:
    top = Shown(memory.name, memory.shown_parts[0])
    return lambda node: top if isinstance(node, Take) and node.memory == memory.name else node


def with_a_simpler_kind(draft: Draft) -> Iterator[Listing]:
    for memory in draft.listing.memories:
        for kind in memory.simpler:
            # A name such as `stack2` would now mislead. One that a user chose stays.
            is_plain = implied_kind(memory.name) == memory.kind
            name = free_name(kind, [*draft.inputs, *draft.listing.by_name]) if is_plain else memory.name
            listing = draft.listing.renamed({memory.name: name})
            if kind == Register.kind:
                yield from as_a_register(listing, Register(name, memory.modulus))
            else:  # a stack, a queue and a heap have the same operations
                yield listing.with_memory(CHOOSABLE_KINDS[kind](name, memory.modulus))


def as_a_register(listing: Listing, register: Choosable) -> Iterator[Listing]:
    """The ways in which a register may do the work of the container of its name."""
    name, held = register.name, Shown(register.name)
    reading = listing.with_rules(rule.mapped(_reading_as(name, held)) for rule in listing.rules)
    for new_value in (_latest, _latest_until_popped, _first_operand, _total, counted):
        rules = []
        for rule in reading.rules:
            if rule.effect.memory != name:
                rules.append(rule)
            elif value := new_value(rule.effect, held):
                rules.append(replace(rule, effect=Effect(name, "", (value,))))
        yield reading.with_rules(rules).with_memory(register)


def _latest(effect: Effect, held: Node) -> Node | None:
    if effect.adds:
        return _total(effect, held)
    return effect.args[-1] if effect.args else None


def _latest_until_popped(effect: Effect, held: Node) -> Node | None:
    return _latest(effect, held) or ZERO


def _first_operand(effect: Effect, held: Node) -> Node | None:
    return effect.args[0] if effect.args else None


def _total(effect: Effect, held: Node) -> Node | None:
    return call("add", held, effect.args[-1]) if effect.args else None


def counted(effect: Effect, held: Node) -> Node:
    return call("add" if effect.args else "sub", held, ONE)
