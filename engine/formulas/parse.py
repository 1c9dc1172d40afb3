"""A strict parser for trees. The text is parsed by `ast` and never run."""

import ast
import math
import warnings
from collections.abc import Callable, Sequence
from functools import reduce

from memgp.tasks.errors import InputError, quoted, unknown

from .expr import MAX_DEPTH, MAX_NODES, Expr, argument, constant
from .vocabulary import Vocabulary, Words, vocabulary_of

_MAX_CHARACTERS = 60 * MAX_NODES
_TOO_DEEP = f"the tree is deeper than the limit of {MAX_DEPTH} levels."
_TOO_LARGE = f"the tree has more than the limit of {MAX_NODES:,} nodes."
_INFIX: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "protected_div",
    ast.Mod: "mod",
    ast.And: "and_",
    ast.Or: "or_",
    ast.Lt: "lt",
    ast.Eq: "eq",
}
_KIND: dict[type, str] = {float: "a number", bool: "a condition"}

Rewrite = Callable[[ast.expr], ast.expr]


def parse_tree(text: str, inputs: Words, *, infix: bool = False, rewrite: Rewrite | None = None) -> Expr:
    """A tree in DEAP's text form. With `infix`, formulas and the inputs' names are read too.

    `rewrite` may put another node in the place of each one, before it is read.
    """
    if len(text) > _MAX_CHARACTERS:
        raise InputError(_TOO_LARGE)
    text = " ".join(text.split())
    if not text:
        raise InputError("the tree is empty. Write one such as add(ARG0, ARG1).")
    try:
        with warnings.catch_warnings(action="ignore"):
            root = ast.parse(text, mode="eval").body
    except SyntaxError as error:
        if "too many nested" in error.msg:
            raise InputError(_TOO_DEEP) from None
        raise _at(text, (error.offset or len(text) + 1) - 1, f"{error.msg}.") from None
    except (RecursionError, MemoryError):
        raise InputError(_TOO_DEEP) from None
    except ValueError:
        raise InputError("the tree holds a character that is not text.") from None
    return _Reader(text, vocabulary_of(inputs), infix, rewrite).read(root, float, 0)


def _at(text: str, column: int, problem: str) -> InputError:
    return InputError(f"column {column + 1}, at {quoted(text[column : column + 24] or 'the end')}: {problem}")


class _Reader:
    def __init__(self, text: str, words: Vocabulary, infix: bool, rewrite: Rewrite | None) -> None:
        self.text, self.infix, self.rewrite = text, infix, rewrite
        self.words, self.nodes, inputs = words, 0, words.inputs
        self.leaves = {f"ARG{index}": argument(index) for index in range(len(inputs))}
        if infix:
            self.leaves = dict(zip(inputs, self.leaves.values(), strict=True)) | self.leaves
        self.leaves |= {name: Expr(name) for name in words.leaves}
        self.dotted = {spelling: name for name, spelling in {**words.leaves, **words.calls}.items()} if infix else {}

    def read(self, node: ast.expr, wanted: type, depth: int) -> Expr:
        self.nodes += 1
        if depth > MAX_DEPTH:
            raise InputError(_TOO_DEEP)
        if self.nodes > MAX_NODES:
            raise InputError(_TOO_LARGE)
        try:
            if self.rewrite:
                node = _in_place_of(node, self.rewrite(node))
            name, operands = self._split(node)
        except InputError as error:
            raise _at(self.text, node.col_offset, str(error)) from None
        takes = self.words.functions[name].takes if operands else ()
        tree = Expr(name, tuple([self.read(*pair, depth + 1) for pair in zip(operands, takes, strict=True)]))
        if self.words.typed and tree.gives is not wanted:
            raise _at(self.text, node.col_offset, f"this is {_KIND[tree.gives]}, where {_KIND[wanted]} belongs.")
        return tree

    def _split(self, node: ast.expr) -> tuple[str, Sequence[ast.expr]]:
        functions = self.words.functions
        if isinstance(node, ast.Call) and (name := self._name(node.func)) and not node.keywords:
            if name not in functions:
                raise unknown("function", name, functions)
            if len(node.args) != len(functions[name].takes):
                raise InputError(f"{name} takes {len(functions[name].takes)} arguments, not {len(node.args)}.")
            return name, node.args
        if isinstance(node, ast.Attribute) and (name := self._name(node)):
            if name not in self.words.leaves:
                raise InputError(f"this is a function. Write {self.words.calls[name]}(...).")
            return name, ()
        if isinstance(node, ast.Name) and node.id in self.leaves:
            return self.leaves[node.id].name, ()
        if (value := _constant(node)) is not None:
            return constant(value).name, ()
        if isinstance(node, ast.Name):
            raise unknown("input", node.id, self.leaves)
        if self.infix and (parts := _operator(node)) and parts[0] in functions:
            return parts
        if self.infix:
            signs = "+ - * / %" if "mod" in functions else "+ - * /"
            raise InputError(f"use inputs, numbers, {signs}, < > ==, and, or, not, and `a if condition else b`.")
        raise InputError("a tree holds only calls such as add(ARG0, ARG1), inputs and numbers.")

    def _name(self, node: ast.expr) -> str | None:
        """DEAP's name for a plain name, or for one such as `queue.top`."""
        match node:
            case ast.Name(name):
                return name
            case ast.Attribute(ast.Name(owner), part) if self.dotted:
                if f"{owner}.{part}" not in self.dotted:
                    raise unknown("name", f"{owner}.{part}", self.dotted)
                return self.dotted[f"{owner}.{part}"]
        return None


def _in_place_of(old: ast.expr, new: ast.expr) -> ast.expr:
    """The new node, with the old one's column on all that the text did not hold."""
    pending: list[ast.AST] = [new]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.expr) and not hasattr(node, "col_offset"):
            ast.copy_location(node, old)
            pending += ast.iter_child_nodes(node)
    return new


def _constant(node: ast.expr) -> float | None:
    sign = 1.0
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        sign, node = -1.0, node.operand
    if isinstance(node, ast.Name) and node.id in ("inf", "nan"):
        return sign * float(node.id)
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        if isinstance(node.value, bool):
            return node.value if sign > 0 else None
        try:
            return sign * node.value
        except OverflowError:
            return sign * math.inf
    return None


def _operator(node: ast.expr) -> tuple[str, Sequence[ast.expr]] | None:
    match node:
        case ast.BinOp(left, op, right) if type(op) in _INFIX:
            return _INFIX[type(op)], (left, right)
        case ast.BoolOp(op, [*first, last]):
            left = reduce(lambda a, b: ast.copy_location(ast.BoolOp(op, [a, b]), node), first)
            return _INFIX[type(op)], (left, last)
        case ast.Compare(left, [ast.Gt()], [right]):
            return "lt", (right, left)
        case ast.Compare(left, [test], [right]) if type(test) in _INFIX:
            return _INFIX[type(test)], (left, right)
        case ast.IfExp(condition, then, otherwise):
            return "if_then_else", (condition, then, otherwise)
        case ast.UnaryOp(ast.Not(), operand):
            return "not_", (operand,)
        case ast.UnaryOp(ast.USub(), operand):
            return "sub", (ast.copy_location(ast.Constant(0.0), node), operand)
    return None
