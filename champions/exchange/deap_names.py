"""The names that DEAP's tutorials and users give to functions and inputs, in terms of ours."""

import ast
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from memgp.engine.formulas.expr import FUNCTIONS, Expr
from memgp.engine.formulas.parse import parse_tree
from memgp.tasks import InputError
from memgp.tasks.errors import unknown


def _call(name: str, *operands: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name), list(operands), [])


def _safe_div(left: ast.expr, right: ast.expr) -> ast.expr:
    zero = ast.Constant(0.0)
    return _call("if_then_else", _call("eq", right, zero), zero, _call("protected_div", left, right))


class _Synonym(NamedTuple):
    arity: int
    ours: Callable[..., ast.expr]
    # What its author may have defined otherwise.
    assumed: str = ""


_ADD = _Synonym(2, lambda a, b: _call("add", a, b))
_SUBTRACT = _Synonym(2, lambda a, b: _call("sub", a, b))
_MULTIPLY = _Synonym(2, lambda a, b: _call("mul", a, b))
_NEGATE = _Synonym(1, lambda a: _call("mul", ast.Constant(-1.0), a))
_DIVIDE = _Synonym(2, lambda a, b: _call("protected_div", a, b), "gives 1 when it divides by 0")
_SYNONYMS = {
    "vadd": _ADD,
    **dict.fromkeys(("subtract", "vsub"), _SUBTRACT),
    **dict.fromkeys(("multiply", "vmul"), _MULTIPLY),
    **dict.fromkeys(("neg", "negative", "vneg"), _NEGATE),
    **dict.fromkeys(("protectedDiv", "protected_division", "pdiv", "div"), _DIVIDE),
    **dict.fromkeys(("safeDiv", "safe_div"), _Synonym(2, _safe_div, "gives 0 when it divides by 0")),
    "gt": _Synonym(2, lambda a, b: _call("lt", b, a)),
}
FUNCTION_NAMES = (*FUNCTIONS, *_SYNONYMS)
_LETTERS = ("x", "y", "z")
_NUMBERED_INPUT = re.compile(r"\b(?:ARG|IN)(\d{1,4})\b")


def inputs_needed(texts: Iterable[str]) -> int:
    return max((int(number) + 1 for text in texts for number in _NUMBERED_INPUT.findall(text)), default=0)


class Translator:
    """Parses trees for a task with these inputs, and keeps what it had to assume about their names."""

    def __init__(self, inputs: Sequence[str]) -> None:
        self._inputs = inputs
        self._assumed: set[str] = set()
        self.input_positions = {f"{prefix}{at}": at for prefix in ("ARG", "IN") for at in range(len(inputs))}
        if not set(_LETTERS) & set(inputs):
            self.input_positions |= {letter: at for at, letter in enumerate(_LETTERS[: len(inputs)])}
        self.input_positions |= {name: at for at, name in enumerate(inputs) if not name.startswith("ARG")}

    @property
    def assumptions(self) -> tuple[str, ...]:
        return tuple(sorted(self._assumed))

    def parse(self, text: str) -> Expr:
        return parse_tree(text, self._inputs, rewrite=self._rewrite)

    def _rewrite(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Name(name) if name not in ("inf", "nan"):
                return self._input(name)
            case ast.Call(ast.Name(name), operands, []) if name in _SYNONYMS:
                return self._function(name, operands)
        return node

    def _input(self, name: str) -> ast.expr:
        if name not in self.input_positions:
            raise unknown("input", name, [*(f"ARG{at}" for at in range(len(self._inputs))), *self._inputs])
        position = self.input_positions[name]
        if name in _LETTERS and name not in self._inputs:
            self._assumed.add(f"Assumed that {name} is the input {self._inputs[position]}.")
        return ast.Name(f"ARG{position}")

    def _function(self, name: str, operands: Sequence[ast.expr]) -> ast.expr:
        synonym = _SYNONYMS[name]
        if len(operands) != synonym.arity:
            raise InputError(f"{name} takes {synonym.arity} arguments, not {len(operands)}.")
        if synonym.assumed:
            self._assumed.add(f"Assumed that {name} {synonym.assumed}.")
        return synonym.ours(*operands)
