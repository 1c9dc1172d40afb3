"""Moves within expressions."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, permutations

from ..folding import ONE, ZERO, is_call, with_plain_signs
from ..listing import Listing, is_output
from ..syntax import Call, Input, Node, Number, Reading, call
from .draft import SMALL_NUMBERS, Draft, replacing

_OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_REBUILDING, _COMMUTATIVE = {"add": 2, "sub": 2, "mul": 2, "eq": 2, "if_then_else": 3}, ("add", "mul", "eq")
_MOST_LEAVES_REBUILT = 3
# The functions that often do the work of a less plain one.
_STAND_INS = {
    "sub": ("add",),
    "mul": ("add", "and_"),
    "ne": ("add",),
    "xor": ("add", "ne"),
    "min": ("and_",),
    "max": ("add", "or_"),
    "mod": ("sub", "lt", "mul"),
    "floor_div": ("eq", "ge", "mul"),
    "protected_div": ("mul",),
}


def folded(draft: Draft) -> Iterator[Listing]:
    yield draft.mapped(lambda node: node)


def with_a_part_hoisted(draft: Draft) -> Iterator[Listing]:
    """A subtree gives way to one of its own parts."""
    for place in draft.places:
        parts = dict.fromkeys(part for path, part in place.node.walk() if path)
        yield from (draft.with_node(place, part) for part in sorted(parts, key=lambda part: part.size))


def with_a_leaf_for_a_subtree(draft: Draft) -> Iterator[Listing]:
    for place in draft.places:
        if place.node.args:
            yield from (draft.with_node(place, leaf) for leaf in draft.leaves)


def with_a_subtree_rebuilt(draft: Draft) -> Iterator[Listing]:
    """A subtree gives way to one function of its own leaves."""
    for place in draft.places:
        leaves = list(dict.fromkeys(part for _, part in place.node.walk() if not part.args))
        for function, arity in _REBUILDING.items() if len(leaves) <= _MOST_LEAVES_REBUILT else ():
            if arity + 1 < place.node.size:
                orders = combinations(leaves, 2) if function in _COMMUTATIVE else permutations(leaves, arity)
                yield from (draft.with_node(place, call(function, *operands)) for operands in orders)


def with_a_repeat_replaced(draft: Draft) -> Iterator[Listing]:
    """A subtree that stands in several places may have to change in all of them at once."""
    for node, count in Counter(place.node for place in draft.places if place.node.args).items():
        if count > 1:
            yield from (draft.mapped(replacing(node, new)) for new in (*node.args, *draft.leaves))


def with_constants_wrapped(draft: Draft) -> Iterator[Listing]:
    """Under a modulus of 5, `x * 6 + 9` is `x - 1`."""
    for number, rule in enumerate(draft.rules):
        memory = draft.listing.by_name[rule.effect.memory]
        modulus = memory.modulus or (is_output(memory.name) and draft.task.class_count)
        if modulus and rule.effect.args:
            trees = (*rule.trees[:-1], _wrapped(rule.trees[-1], modulus))
            yield draft.with_rules({number: draft.folded(rule.with_trees(trees))})


def _wrapped(node: Node, modulus: int) -> Node:
    if isinstance(node, Number) and float(node.value).is_integer():
        remainder = node.value % modulus
        return Number(remainder - modulus if 2 * remainder > modulus else remainder)
    if isinstance(node, Call) and is_call(node, "add", "sub", "mul", "neg"):
        return with_plain_signs(call(node.function, *[_wrapped(arg, modulus) for arg in node.args]))
    return node


def with_a_plainer_function(draft: Draft) -> Iterator[Listing]:
    for place in draft.places:
        if isinstance(node := place.node, Call):
            forms = [with_plain_signs(node), *(call(name, *node.args) for name in _STAND_INS.get(node.function, ()))]
            inner = node.args[0]
            if node.function == "not_" and isinstance(inner, Call) and inner.function in _OPPOSITES:
                forms.append(call(_OPPOSITES[inner.function], *inner.args))
            if len(node.args) > 1:
                forms += [call("not_", arg) for arg in node.args]
            yield from (draft.with_node(place, form) for form in forms if form != node)


def with_a_plainer_leaf(draft: Draft) -> Iterator[Listing]:
    for place in draft.places:
        node = place.node
        if isinstance(node, Number) and math.isfinite(node.value):
            rounded = [Number(float(f"{node.value:.{digits}g}")) for digits in (1, 2, 3)]
            nearer = [Number(float(round(node.value))), *rounded, Number(abs(node.value))]
            yield from (draft.with_node(place, new) for new in dict.fromkeys([*SMALL_NUMBERS, *nearer]) if new != node)
        elif isinstance(node, Input | Reading) and not node.args:
            yield from (draft.with_node(place, new) for new in (ZERO, ONE))
