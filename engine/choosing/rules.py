"""Rewrites of a team's trees that hold for any input. Any value may serve as a condition, and is true unless 0."""

import math
from collections.abc import Callable

import numpy as np

from ..formulas.expr import MAX_DEPTH, Expr, call, constant
from ..runtime.shrinker import Algebra
from .values import OPERATIONS

ZERO, ONE = constant(0), constant(1)
_ARITHMETIC = ("add", "sub", "mul")
# These give 0 or 1.
_TESTS = ("eq", "lt", "not_", "and_", "or_")


def exactly_simplified(tree: Expr) -> Expr:
    """Never larger, and equal in float64 too, with NaN and inf. Only the sign of a zero may change."""
    if not tree.args:
        return tree
    node = Expr(tree.name, tuple([exactly_simplified(arg) for arg in tree.args]))
    while node.args and (rewritten := _rewritten(node)) != node:
        node = rewritten
    return node


def with_algebra(tree: Expr, algebra: Algebra) -> Expr:
    """Never larger, and equal over the real numbers. The algebra sees sums and products, with a name for all else."""
    if tree.name not in _ARITHMETIC:
        return exactly_simplified(Expr(tree.name, tuple([with_algebra(arg, algebra) for arg in tree.args])))
    names: dict[Expr, Expr] = {}

    def hidden(node: Expr) -> Expr:
        if node.name in _ARITHMETIC:
            return Expr(node.name, tuple([hidden(arg) for arg in node.args]))
        part = with_algebra(node, algebra)
        return constant(part.value) if part.value is not None else names.setdefault(part, Expr(f"part{len(names)}"))

    polynomial = hidden(tree)
    parts = {name: part for part, name in names.items()}
    forms = [exactly_simplified(substituted(form, parts)) for form in (polynomial, algebra(polynomial))]
    return min((form for form in forms if form.depth <= MAX_DEPTH), key=lambda form: form.size)


def substituted(tree: Expr, changes: dict[Expr, Expr]) -> Expr:
    """With every occurrence of those subtrees replaced."""
    if tree in changes:
        return changes[tree]
    return Expr(tree.name, tuple([substituted(arg, changes) for arg in tree.args]))


def _rewritten(node: Expr) -> Expr:
    if node.name not in OPERATIONS:
        return node
    values = [arg.value for arg in node.args]
    if None not in values:
        with np.errstate(all="ignore"):
            value = float(OPERATIONS[node.name](*np.array(values)))
        return constant(value + 0.0) if math.isfinite(value) else node
    rule = _RULES.get(node.name)
    return (rule and rule(*node.args)) or node


def _is_test(node: Expr) -> bool:
    return node.name in _TESTS or node.value in (0, 1)


def _condition(node: Expr) -> Expr:
    """What is true just when the node is."""
    while node.name == "not_" and node.args[0].name == "not_":
        node = node.args[0].args[0]
    return node


def _add(left: Expr, right: Expr) -> Expr | None:
    if left.value == 0:
        return right
    return left if right.value == 0 else None


def _sub(left: Expr, right: Expr) -> Expr | None:
    if left.value == 1 and _is_test(right):
        return call("not_", right)
    return left if right.value == 0 else None


def _mul(left: Expr, right: Expr) -> Expr | None:
    for factor, other in ((left, right), (right, left)):
        if factor.value == 1:
            return other
        if _is_test(other) and (factor.value == 0 or factor == other):
            return factor
    return None


def _mod(left: Expr, right: Expr) -> Expr | None:
    leaves_it_whole = right.value is not None and 1 < right.value < math.inf and _is_test(left)
    return left if right.value == 0 or leaves_it_whole else None


def _eq(left: Expr, right: Expr) -> Expr | None:
    for known, other in ((left, right), (right, left)):
        if known.value == 0:
            return call("not_", other)
        if known.value is not None and _is_test(other):
            return other if known.value == 1 else ZERO
    return ONE if left == right and _is_test(left) else None


def _lt(left: Expr, right: Expr) -> Expr | None:
    if left.value == 0 and _is_test(right):
        return right
    if right.value == 1 and _is_test(left):
        return call("not_", left)
    return ZERO if left == right else None


def _not(operand: Expr) -> Expr | None:
    if operand.name == "not_" and _is_test(operand.args[0]):
        return operand.args[0]
    return call("not_", _condition(operand))


def _and(left: Expr, right: Expr) -> Expr | None:
    for known, other in ((left, right), (right, left)):
        if known.value == 0:
            return ZERO
        if (known.value is not None or known == other) and _is_test(other):
            return other
    return call("and_", _condition(left), _condition(right))


def _or(left: Expr, right: Expr) -> Expr | None:
    for known, other in ((left, right), (right, left)):
        if known.value not in (None, 0):
            return ONE
        if (known.value == 0 or known == other) and _is_test(other):
            return other
    return call("or_", _condition(left), _condition(right))


def _if(condition: Expr, then: Expr, otherwise: Expr) -> Expr | None:
    if condition.value is not None:
        return then if condition.value else otherwise
    if then == otherwise:
        return then
    if condition.name == "not_":
        return call("if_then_else", condition.args[0], otherwise, then)
    if (then.value, otherwise.value) == (0, 1):
        return call("not_", condition)
    if (then.value, otherwise.value) == (1, 0):
        return condition if _is_test(condition) else call("not_", call("not_", condition))
    if then == condition and otherwise.value == 0:
        return condition
    if then.name == "if_then_else" and then.args[0] == condition:
        return call("if_then_else", condition, then.args[1], otherwise)
    if otherwise.name == "if_then_else" and otherwise.args[0] == condition:
        return call("if_then_else", condition, then, otherwise.args[2])
    return None


_RULES: dict[str, Callable[..., Expr | None]] = {
    "add": _add,
    "sub": _sub,
    "mul": _mul,
    "mod": _mod,
    "eq": _eq,
    "lt": _lt,
    "not_": _not,
    "and_": _and,
    "or_": _or,
    "if_then_else": _if,
}
