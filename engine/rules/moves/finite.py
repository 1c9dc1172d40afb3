"""From a program without a known fault to one with finitely many states, which can be proven.

A search likes to use a whole queue for its first item, or a stack's size as a counter. Each such memory gets a
smaller stand-in. A stand-in is only a guess: the caller tests whether the program still works.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from memgp.tasks import Task

from ...memories import Choosable, Register
from ...memories.choosable import MAX_MEMORIES, MAX_MODULUS
from ..flow import SomeListing, growing, with_implied_modulus
from ..folding import is_call
from ..listing import MAX_RULES, Listing
from ..parsing import with_start_wrapped
from ..syntax import Effect, Node, Number, Reading, Rule, Shown, call
from ..vocabulary import free_name, spellings
from .memories import as_a_register, counted

_MOST_FORMS = 200
_CAPACITIES = (1, 2, 3, 4, 8)


def finite_forms(listing: SomeListing, task: Task) -> Iterator[SomeListing]:
    """Programs that may act as this one does on fewer states. Those that bound every memory come first.

    A container's name may go to a register, so follow this with `with_plain_names`.
    """
    grows = growing(listing)
    unbounded = [each.name for each in listing.memories if each.name in grows or not (each.single or each.capacity)]
    # Registers come last, as a stand-in for a container may change which of them grow.
    unbounded.sort(key=lambda name: listing.by_name[name].single)
    everywhere = islice(_bounding(listing, unbounded, task), _MOST_FORMS)
    singly = (form for name in unbounded for form in _stand_ins(listing, listing.by_name[name], task))
    seen: set[Listing] = {listing}
    for forms in (everywhere, singly):
        for form in forms:
            form = with_implied_modulus(form.without_dead_rules(), task)
            fits = len(form.memories) - len(form.outputs) <= MAX_MEMORIES and len(form.rules) <= MAX_RULES
            if fits and form not in seen:
                seen.add(form)
                yield form  # type: ignore[misc]


def _bounding(listing: Listing, names: list[str], task: Task) -> Iterator[Listing]:
    if not names:
        yield listing
        return
    memory = listing.by_name[names[0]]
    # A register on the same loop as one that now wraps may be left as it is.
    is_settled = memory.single and memory.name not in growing(listing)
    for form in [*_stand_ins(listing, memory, task), *([listing] if is_settled else [])]:
        yield from _bounding(form, names[1:], task)


def _moduli(listing: Listing, task: Task) -> list[int]:
    """The number of classes, and whatever the rules take a remainder by."""
    divisors = [node.args[1] for rule in listing.rules for node in rule.nodes if is_call(node, "mod")]
    values = [task.class_count or 0, *(each.value for each in divisors if isinstance(each, Number)), 2]
    return list(dict.fromkeys(int(value) for value in values if 1 < value <= MAX_MODULUS))


def _stand_ins(listing: Listing, memory: Choosable, task: Task) -> Iterator[Listing]:
    moduli = _moduli(listing, task)
    if memory.single:
        yield from (listing.with_memory(with_start_wrapped(replace(memory, modulus=each))) for each in moduli)
        return
    for form in as_a_register(listing, Register(memory.name, memory.modulus)):
        yield form.with_memory(Register(memory.name, moduli[0])) if memory.name in growing(form) else form
    if memory.takes:
        yield _with_its_size_counted(listing, memory, moduli[0], task)
        yield listing.with_rules(_only_when_empty(rule, memory) for rule in listing.rules)
    if memory.has_capacity:
        yield from (listing.with_memory(replace(memory, capacity=capacity)) for capacity in _CAPACITIES)


def _only_when_empty(rule: Rule, memory: Choosable) -> Rule:
    if rule.effect.memory != memory.name or not rule.effect.args:
        return rule
    is_empty = call("not_", Shown(memory.name, memory.shown_parts[-1]))
    return replace(rule, condition=call("and_", rule.condition, is_empty) if rule.condition else is_empty)


def _with_its_size_counted(listing: Listing, memory: Choosable, modulus: int, task: Task) -> Listing:
    """The size becomes a count that wraps, and the top becomes the latest item."""
    counter = Register(free_name(Register.kind, [*spellings(tuple(task.inputs)), *listing.by_name]), modulus)

    def reworded(node: Node) -> Node:
        is_size = isinstance(node, Reading) and (node.memory, node.part) == (memory.name, memory.shown_parts[-1])
        return Shown(counter.name) if is_size else node

    rules = []
    for rule in listing.rules:
        rules.append(rule.mapped(reworded))
        if rule.effect.memory == memory.name:
            count = counted(rule.effect, Shown(counter.name))
            rules.append(Rule(Effect(counter.name, "", (count,)), rule.guard, rules[-1].condition))
    return next(as_a_register(listing.with_rules(rules).with_memory(counter), Register(memory.name, memory.modulus)))
