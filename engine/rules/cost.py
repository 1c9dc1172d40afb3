"""What a program of rules costs. The search and `simplify` both prefer the lower."""

import math
from functools import lru_cache
from typing import NamedTuple

from ..functions.function import Sort
from ..memories import Choosable
from .flow import function_of
from .folding import with_plain_signs
from .listing import Listing
from .syntax import ASK, Call, Input, Name, Node, Number, Reading, Rule

# How hard a function is to read, by its name. Any other is harder than all of these.
_FUNCTION_COSTS = {
    "add": 1, "eq": 1, "not_": 1,
    "sub": 2, "neg": 2, "ne": 2, "lt": 2, "gt": 2, "le": 2, "ge": 2, "and_": 2, "or_": 2,
    "mul": 3, "min": 3, "max": 3, "abs": 3, "if_then_else": 3,
    "mod": 4, "floor_div": 4, "protected_div": 4, "xor": 4,
}  # fmt: skip
_OTHER_FUNCTION = 5
_ARITHMETIC_ON_A_NAME = 2
# So `x - 1` is plainer than `x + -1`.
_NEEDLESS_MINUS = 2
# A rule of up to so many nodes is read at a glance, as is a number of up to so many characters.
_SHORT_RULE, _SHORT_NUMBER = 8, 8


class Cost(NamedTuple):
    """Compared as a tuple: the size first, and then what makes a program of that size plain."""

    nodes: int
    rules: int
    memories: int
    conditions: int
    kinds: int
    functions: int
    guards: int
    declarations: int
    leaves: float


def cost(listing: Listing) -> Cost:
    functions, guards, leaves = map(sum, zip((0, 0, 0.0), *map(_rule_costs, listing.rules), strict=True))
    return Cost(
        nodes=listing.size,
        rules=len(listing.rules),
        memories=len(listing.memories),
        conditions=sum(rule.condition is not None for rule in listing.rules),
        kinds=sum(len(memory.simpler) for memory in listing.memories),
        functions=functions,
        guards=guards,
        declarations=sum(map(_declarations, listing.memories)),
        leaves=leaves + sum(_number_cost(memory.start) + memory.modulus for memory in listing.memories),
    )


def is_as_readable(changed: Listing, original: Listing) -> bool:
    """No rule grows past a short line, and no number gains many digits, however many nodes that would save."""
    replaced = set(original.rules) - set(changed.rules)
    for rule in set(changed.rules) - set(original.rules):
        if rule.size > max([_SHORT_RULE, *(old.size for old in replaced)]):
            return False
        if _longest_number(rule) > max([_SHORT_NUMBER, *map(_longest_number, replaced)]):
            return False
    return True


def _longest_number(rule: Rule) -> int:
    return max([len(repr(node.value)) for node in rule.nodes if isinstance(node, Number)], default=0)


def _declarations(memory: Choosable) -> int:
    return bool(memory.start) + bool(memory.capacity) + bool(memory.modulus)


@lru_cache(maxsize=4096)
def _rule_costs(rule: Rule) -> tuple[int, int, float]:
    calls = [node for node in rule.nodes if isinstance(node, Call)]
    functions = sum(_FUNCTION_COSTS.get(node.function, _OTHER_FUNCTION) for node in calls)
    functions += _NEEDLESS_MINUS * sum(node.function == "add" and with_plain_signs(node) != node for node in calls)
    return functions, _guard_cost(rule, calls), sum(map(_leaf_cost, rule.nodes))


def _guard_cost(rule: Rule, calls: list[Call]) -> int:
    """A single number costs more than a name, or than all the digits at once."""
    symbols = rule.guard.symbols if rule.guard else ()
    listed = sum(2 if isinstance(symbol, Number) else 1 for symbol in symbols)
    lets_names_in = not symbols or any(isinstance(symbol, Name) or symbol == ASK for symbol in symbols)
    return listed + _ARITHMETIC_ON_A_NAME * (lets_names_in and any(map(_computes_with_an_input, calls)))


def _computes_with_an_input(node: Call) -> bool:
    operands = zip(node.args, function_of(node).takes, strict=True)
    return any(isinstance(arg, Input | Name) and sort is Sort.NUMBER for arg, sort in operands)


def _leaf_cost(node: Node) -> float:
    if isinstance(node, Number):
        return _number_cost(node.value)
    return 2.0 if isinstance(node, Input | Name | Reading) else 0.0


def _number_cost(value: float) -> float:
    """0, then 1, -1, 2, -2 and so on. A fraction costs more with each digit."""
    if not math.isfinite(value):
        return 1000.0
    digits = 0 if float(value).is_integer() else len(repr(value))
    return round(8 * math.log2(1 + abs(value))) / 8 + (value < 0) / 2 + digits
