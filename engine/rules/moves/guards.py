"""Moves on guards."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from ..listing import Listing
from ..syntax import Call, Guard, Input, Number, Rule, call
from .draft import Draft


def split_by_case(draft: Draft) -> Iterator[Listing]:
    """What a rule's trees ask about the symbol, guards ask instead."""
    for number, rule in enumerate(draft.rules):
        if any(isinstance(node, Input) for node in rule.nodes):
            yield from (draft.with_rules({number: cases.split(rule, draft.folder)}) for cases in draft.cases)
            if guard := _guard_for_condition(draft, rule):
                yield draft.with_rules({number: [replace(rule, guard=guard, condition=None)]})


def _guard_for_condition(draft: Draft, rule: Rule) -> Guard | None:
    """`if x == 3`, where `x` may be any number, and so has no cases to list."""
    lexicon = draft.task.lexicon
    match rule.condition:
        case Call("eq", args=(Input(name), Number() as value) | (Number() as value, Input(name))) if not rule.guard:
            alphabet = lexicon.alphabets[draft.inputs.index(name)]
            if alphabet.numbers is None and value.value not in alphabet.name_of and abs(value.value) < 1e15:
                return Guard((value,), name if len(draft.inputs) > 1 else "")
    return None


def with_two_rules_merged(draft: Draft) -> Iterator[Listing]:
    """One rule takes on the guard or the condition of another that changes the same memory."""
    for (number, kept), (other, dropped) in permutations(enumerate(draft.rules), 2):
        if (kept.effect.memory, kept.effect.part) != (dropped.effect.memory, dropped.effect.part):
            continue
        comment = "; ".join(dict.fromkeys(filter(None, [kept.comment, dropped.comment])))
        merged = replace(kept, comment=comment, above=(*kept.above, *dropped.above))
        if kept.guard != dropped.guard:
            merged = replace(merged, guard=_either(draft, kept.guard, dropped.guard))
        elif kept.effect == dropped.effect and kept.condition and dropped.condition:
            merged = replace(merged, condition=call("or_", kept.condition, dropped.condition))
        yield draft.with_rules({number: [merged], other: []})


def _either(draft: Draft, first: Guard | None, second: Guard | None) -> Guard | None:
    if first is None or second is None or first.input != second.input:
        return None
    return _plainest(draft, Guard(tuple(dict.fromkeys([*first.symbols, *second.symbols])), first.input))


def _plainest(draft: Draft, guard: Guard) -> Guard | None:
    for cases in draft.cases:
        if covered := cases.covered(guard):
            return cases.guard(covered)
    return guard


def with_a_plainer_guard(draft: Draft) -> Iterator[Listing]:
    for number, rule in enumerate(draft.rules):
        for guard in dict.fromkeys(_other_guards(draft, rule.guard)):
            if guard != rule.guard:
                yield draft.with_rules({number: [replace(rule, guard=guard)]})


def _other_guards(draft: Draft, guard: Guard | None) -> Iterator[Guard | None]:
    """Said more plainly; narrowed to the numbers or to one symbol; trimmed by one; widened to all numbers, or all."""
    symbols = guard.symbols if guard else ()
    if guard:
        yield _plainest(draft, guard)
    for cases in draft.cases:
        if cases.numbers and cases.covered(guard):
            yield cases.guard(cases.numbers)
    if guard and len(symbols) > 1:
        yield from (replace(guard, symbols=(symbol,)) for symbol in symbols)
        yield from (replace(guard, symbols=tuple(each for each in symbols if each != gone)) for gone in symbols)
    for cases in draft.cases:
        if covered := cases.covered(guard):
            yield cases.guard({*covered, *cases.numbers})
    yield None
