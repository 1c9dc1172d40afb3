"""Algebra with sympy that keeps the meaning of protected division and of the conditionals.

sympy sees sums and products only. Any other node is an opaque symbol to it, with a few sound rules of
its own: plain `/` is wrong at zero, and `Piecewise` is far too slow. Work is done node by node, and each
step is bounded, so a deadline can stop it.
"""

import math
import operator
import time
from collections import defaultdict
from functools import reduce
from typing import Any

import sympy

from memgp.engine.formulas.expr import MAX_DEPTH, Expr, call, constant

TRUE, FALSE, ONE, ZERO = constant(True), constant(False), constant(1), constant(0)
_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
_MOST_TERMS, _MOST_FACTORED_NODES = 60, 120
_LONGEST_CHAIN = 16


class Algebra:
    """Rewrites are equal over the real numbers. In float64 they may round differently, so check them."""

    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self._done: dict[Expr, Expr] = {}
        self._symbols: dict[Expr, Any] = {}
        self._trees: dict[Any, Expr] = {}

    def simplify(self, tree: Expr) -> Expr:
        """Never a larger tree."""
        if not tree.args or (tree not in self._done and time.monotonic() > self._deadline):
            return tree
        if tree not in self._done:
            rebuilt = Expr(tree.name, tuple([self.simplify(arg) for arg in tree.args]))
            self._done[tree] = min([rebuilt, *self._rewrites(rebuilt)], key=lambda rewrite: rewrite.size)
        return self._done[tree]

    def _rewrites(self, tree: Expr) -> list[Expr]:
        if time.monotonic() > self._deadline:
            return []
        if tree.name not in _ARITHMETIC:
            return [self._rule(tree)]
        return [rewrite for rewrite in self._polynomial(tree) if _within_depth(rewrite)]

    def _polynomial(self, tree: Expr) -> list[Expr]:
        forms = [self._to_sympy(tree)]
        if _terms(tree) <= _MOST_TERMS:
            forms.append(sympy.expand(forms[0]))
        if tree.size <= _MOST_FACTORED_NODES:
            forms += [sympy.factor_terms(form) for form in forms]
        return [self._from_sympy(form) for form in dict.fromkeys(forms)]

    def _rule(self, tree: Expr) -> Expr:
        name, (first, *rest) = tree.name, tree.args
        last = tree.args[-1]
        if name == "not_":
            return {TRUE: FALSE, FALSE: TRUE}.get(first) or (first.args[0] if first.name == "not_" else tree)
        if name == "if_then_else":
            if first.name == "not_":
                return self._rule(call(name, first.args[0], last, rest[0]))
            if first == TRUE or rest[0] == last:
                return rest[0]
            return last if first == FALSE else tree
        if name in ("and_", "or_"):
            neutral, decisive = (TRUE, FALSE) if name == "and_" else (FALSE, TRUE)
            if decisive in tree.args or call("not_", first) == last or call("not_", last) == first:
                return decisive
            if first in (neutral, last):
                return last
            return first if last == neutral else tree
        left, right = self._to_sympy(first), self._to_sympy(last)
        if name in ("lt", "eq"):
            gap = left - right
            return constant(bool(gap < 0 if name == "lt" else gap == 0)) if gap.is_Number else tree
        # Protected division. x / x is 1 at zero too, but 0 / x is not 0 there, and x * y / x is not y.
        if right == 0 or left == right:
            return ONE
        if right.is_Number:
            return self._from_sympy(left / right)
        (top, top_rest), (bottom, bottom_rest) = left.as_coeff_Mul(), right.as_coeff_Mul()
        return call(name, self._from_sympy(top / bottom * top_rest), self._from_sympy(bottom_rest))

    def _to_sympy(self, tree: Expr) -> Any:
        if tree.name in _ARITHMETIC:
            left, right = self._to_sympy(tree.args[0]), self._to_sympy(tree.args[1])
            return _ARITHMETIC[tree.name](left, right)
        if tree.value is not None and math.isfinite(tree.value):
            return sympy.Rational(tree.value)
        if tree not in self._symbols:
            self._symbols[tree] = sympy.Symbol(f"t{len(self._symbols):05}")
            self._trees[self._symbols[tree]] = tree
        return self._symbols[tree]

    def _from_sympy(self, form: Any) -> Expr:
        if form.is_Number:
            return constant(float(form))
        if form.is_Symbol:
            return self._trees[form]
        if form.is_Pow:
            return _chain("mul", [self._from_sympy(form.base)] * int(form.exp))
        if form.is_Mul:
            return _chain("mul", [self._from_sympy(factor) for factor in form.args])
        signed: dict[bool, list[Expr]] = defaultdict(list)
        for term in sympy.Add.make_args(form):
            negative = bool(term.as_coeff_Mul()[0] < 0)
            signed[negative].append(self._from_sympy(-term if negative else term))
        return _chain("sub", [_chain("add", signed[False] or [ZERO]), *signed[True]])


def _chain(name: str, trees: list[Expr]) -> Expr:
    """From left to right. A long chain is halved instead, as a tree that deep could not be walked or saved."""
    if len(trees) <= _LONGEST_CHAIN:
        return reduce(lambda left, right: call(name, left, right), trees)
    if name == "sub":
        return call("sub", trees[0], _chain("add", trees[1:]))
    middle = len(trees) // 2
    return call(name, _chain(name, trees[:middle]), _chain(name, trees[middle:]))


def _within_depth(tree: Expr) -> bool:
    level = [tree]
    for _ in range(MAX_DEPTH + 1):
        level = [arg for node in level for arg in node.args]
        if not level:
            return True
    return False


def _terms(tree: Expr) -> int:
    """At most how many terms the tree has when multiplied out."""
    if tree.name not in _ARITHMETIC:
        return 1
    left, right = _terms(tree.args[0]), _terms(tree.args[1])
    return min(left * right if tree.name == "mul" else left + right, _MOST_TERMS + 1)
