"""Rewrites that change no value, even in floats. Only the sign of a zero may change, which no function can tell."""

import math
from collections.abc import Callable
from dataclasses import replace

from memgp.tasks import Task

from ..functions.builtin import OP_OF
from ..functions.function import Sort
from ..functions.plain import PLAIN
from .flow import NameFlow, function_of, reads_an_item
from .listing import Listing
from .syntax import NUMBER_WORDS, Call, Effect, Guard, Input, Name, Node, Number, Reading, Rule, Shown, Take, call
from .vocabulary import spellings

ZERO, ONE = Number(0.0), Number(1.0)
# Sums and products of inputs and of numbers up to this are taken to be finite.
_MODERATE = 1e15


def is_call(node: Node, *functions: str) -> bool:
    return isinstance(node, Call) and node.function in functions


def pops(node: Node) -> bool:
    return isinstance(node, Take) or any(map(pops, node.args))


def is_test(node: Node) -> bool:
    """Whether it gives 0 or 1."""
    return function_of(node).gives is Sort.CONDITION if isinstance(node, Call) else node in (ZERO, ONE)


def value_of(function: str, operands: list[Node]) -> Node | None:
    """What a built-in function gives for numbers and names, if that is a name or a finite number."""
    if function not in OP_OF or not all(isinstance(operand, Number | Name) for operand in operands):
        return None
    if function in ("eq", "ne"):
        return Number(float((operands[0] == operands[1]) == (function == "eq"))) if _are_plain(operands) else None
    if function == "if_then_else":
        return operands[2] if operands[0] == ZERO else operands[1]
    name_reads = 1.0 if function_of(call(function)).takes[0] is Sort.CONDITION else 0.0
    value = PLAIN[OP_OF[function]](0.0, *[each.value if isinstance(each, Number) else name_reads for each in operands])
    return Number(value + 0.0) if math.isfinite(value) else None


def _are_plain(operands: list[Node]) -> bool:
    return not any(isinstance(operand, Number) and math.isnan(operand.value) for operand in operands)


class Folder:
    """`x + 0` is not `x` where that may be a name, and `0 * x` is not 0 where `x` may have overflowed."""

    def __init__(self, may_be_name: Callable[[Node], bool], is_finite: Callable[[Node], bool]) -> None:
        self.may_be_name, self.is_finite = may_be_name, is_finite

    @classmethod
    def of(cls, listing: Listing, task: Task) -> "Folder":
        return cls(NameFlow(listing, task).may_be_name, _FiniteFlow(listing).is_finite)

    def knowing_a_number(self, known: Node) -> "Folder":
        return Folder(lambda node: node != known and self.may_be_name(node), self.is_finite)

    def under(self, guard: Guard | None, task: Task) -> "Folder":
        """For a rule with that guard."""
        if guard and all(isinstance(symbol, Number) or symbol in NUMBER_WORDS for symbol in guard.symbols):
            return self.knowing_a_number(Input(guard.input or spellings(tuple(task.inputs))[0]))
        return self

    def rule(self, rule: Rule) -> Rule | None:
        """None if it does nothing."""
        rule = rule.mapped(self.node)
        effect, condition = rule.effect, rule.condition and _truth(rule.condition)
        if condition == ZERO:
            return None
        if isinstance(condition, Number | Name):
            condition = None
        if not effect.part and condition is None:
            condition, effect = _as_conditional(effect)
        changes_nothing = effect.args == (Shown(effect.memory),) and not effect.part
        if changes_nothing and not (condition and pops(condition)):
            return None
        is_unchanged = condition is rule.condition and effect is rule.effect
        return rule if is_unchanged else replace(rule, condition=condition, effect=effect)

    def node(self, node: Node) -> Node:
        """For a node whose operands are folded already."""
        while isinstance(node, Call) and (rewritten := self._rewritten(node)) and rewritten != node:
            node = rewritten
        return node

    def _rewritten(self, node: Call) -> Node | None:
        if value := value_of(node.function, list(node.args)):
            return value
        args = tuple([_as_operand(*pair) for pair in zip(node.args, function_of(node).takes, strict=True)])
        if args != node.args:
            return replace(node, args=args)
        rewrite = _REWRITES.get(node.function)
        return rewrite(self, *args) if rewrite and not pops(node) else None

    def _number(self, node: Node) -> Node | None:
        return None if self.may_be_name(node) else node

    def _add(self, left: Node, right: Node) -> Node | None:
        if left == ZERO:
            return self._number(right)
        return self._number(left) if right == ZERO else None

    def _sub(self, left: Node, right: Node) -> Node | None:
        if left == ONE and is_test(right):
            return call("not_", right)
        if left == right and self.is_finite(left):
            return ZERO
        return self._number(left) if right == ZERO else None

    def _mul(self, left: Node, right: Node) -> Node | None:
        for factor, other in ((left, right), (right, left)):
            if factor == ONE:
                return self._number(other)
            if (factor == ZERO and self.is_finite(other)) or (factor == other and is_test(other)):
                return factor
        return None

    def _div(self, left: Node, right: Node) -> Node | None:
        return ONE if right == ZERO else self._number(left) if right == ONE else None

    def _mod(self, left: Node, right: Node) -> Node | None:
        leaves_it_whole = isinstance(right, Number) and 1 < right.value < math.inf and is_test(left)
        return self._number(left) if right == ZERO or leaves_it_whole else None

    def _eq(self, left: Node, right: Node) -> Node | None:
        for known, other in ((left, right), (right, left)):
            if known == ZERO:
                return call("not_", other)
            if isinstance(known, Number | Name) and is_test(other):
                return other if known == ONE else ZERO
        return ONE if left == right and self.is_finite(left) else None

    def _lt(self, left: Node, right: Node) -> Node | None:
        if left == ZERO and is_test(right):
            return right
        if right == ONE and is_test(left):
            return call("not_", left)
        return ZERO if left == right else None

    def _not(self, operand: Node) -> Node | None:
        return operand.args[0] if is_call(operand, "not_") and is_test(operand.args[0]) else None

    def _and(self, left: Node, right: Node) -> Node | None:
        for known, other in ((left, right), (right, left)):
            if known == ZERO:
                return ZERO
            if isinstance(known, Number | Name) or known == other:
                return _zero_or_one(other)
        return None

    def _or(self, left: Node, right: Node) -> Node | None:
        for known, other in ((left, right), (right, left)):
            if known in (ZERO, other):
                return _zero_or_one(other)
            if isinstance(known, Number | Name):
                return ONE
        return None

    def _if(self, condition: Node, then: Node, otherwise: Node) -> Node | None:
        if isinstance(condition, Number | Name) or then == otherwise:
            return otherwise if condition == ZERO else then
        if is_call(condition, "not_"):
            return call("if_then_else", condition.args[0], otherwise, then)
        if (then, otherwise) == (ZERO, ONE):
            return call("not_", condition)
        if (then, otherwise) == (ONE, ZERO):
            return _zero_or_one(condition)
        if (then, otherwise) == (condition, ZERO):
            return condition
        if is_call(then, "if_then_else") and then.args[0] == condition:
            return call("if_then_else", condition, then.args[1], otherwise)
        if is_call(otherwise, "if_then_else") and otherwise.args[0] == condition:
            return call("if_then_else", condition, then, otherwise.args[2])
        return None


_REWRITES: dict[str, Callable[..., Node | None]] = {
    "add": Folder._add,
    "sub": Folder._sub,
    "mul": Folder._mul,
    "protected_div": Folder._div,
    "mod": Folder._mod,
    "eq": Folder._eq,
    "lt": Folder._lt,
    "not_": Folder._not,
    "and_": Folder._and,
    "or_": Folder._or,
    "if_then_else": Folder._if,
}


def with_plain_signs(node: Call) -> Node:
    """`0 - x` and `-1 * x` are `-x`, `a + -b` is `a - b`, and `a - -b` is `a + b`."""
    left, right = node.args[0], node.args[-1]
    if node.function == "sub" and left == ZERO:
        return call("neg", right)
    if node.function == "mul" and Number(-1.0) in node.args:
        return call("neg", right if left == Number(-1.0) else left)
    if node.function in ("add", "sub") and (positive := _without_minus(right)):
        return call("sub" if node.function == "add" else "add", left, positive)
    if node.function == "add" and (positive := _without_minus(left)):
        return call("sub", right, positive)
    return node


def _without_minus(node: Node) -> Node | None:
    if isinstance(node, Number) and node.value < 0:
        return Number(-node.value)
    if is_call(node, "mul") and isinstance(weight := node.args[0], Number) and weight.value < 0:
        return call("mul", Number(-weight.value), node.args[1])
    return node.args[0] if is_call(node, "neg") else None


def _as_operand(node: Node, sort: Sort) -> Node:
    if sort is Sort.CONDITION:
        return _truth(node)
    return ZERO if sort is Sort.NUMBER and isinstance(node, Name) else node


def _truth(node: Node) -> Node:
    """What is true just when the node is."""
    while is_call(node, "not_") and is_call(node.args[0], "not_"):
        node = node.args[0].args[0]
    return node


def _zero_or_one(node: Node) -> Node:
    return node if is_test(node) else call("not_", call("not_", node))


def _as_conditional(effect: Effect) -> tuple[Node | None, Effect]:
    """`x = a if c else x` is `if c: x = a`."""
    value, held = effect.args[0], Shown(effect.memory)
    if not is_call(value, "if_then_else") or held not in value.args[1:]:
        return None, effect
    condition, then, otherwise = value.args
    if otherwise == held:
        return condition, replace(effect, args=(then,))
    return _truth(call("not_", condition)), replace(effect, args=(otherwise,))


class _FiniteFlow:
    """Which nodes are surely finite. A memory is so if it wraps, or if no more than finite values are added to it."""

    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        self._finite = {memory.name for memory in listing.memories if memory.modulus}
        while new := {name for name in listing.by_name.keys() - self._finite if self._stays_finite(name)}:
            self._finite |= new

    def _stays_finite(self, name: str) -> bool:
        effects = [rule.effect for rule in self._listing.rules if rule.effect.memory == name and rule.effect.args]
        return abs(self._listing.by_name[name].start) <= _MODERATE and all(
            self.is_finite(each.args[-1]) if each.adds else self._carries(each.args[-1], name) for each in effects
        )

    def _carries(self, node: Node, name: str) -> bool:
        if is_call(node, "if_then_else"):
            return all(self._carries(branch, name) for branch in node.args[1:])
        if is_call(node, "add", "sub"):
            return any(map(self.is_finite, node.args)) and all(self._carries(arg, name) for arg in node.args)
        return self.is_finite(node) or (isinstance(node, Reading) and node.memory == name)

    def is_finite(self, node: Node) -> bool:
        if isinstance(node, Number):
            return abs(node.value) <= _MODERATE
        if isinstance(node, Reading):
            return node.memory in self._finite or not reads_an_item(self._listing, node)
        if isinstance(node, Call) and not is_test(node):
            return function_of(node).keeps_whole and all(map(self.is_finite, node.args))
        return True
