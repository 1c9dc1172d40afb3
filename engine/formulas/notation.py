"""Trees as people read them: infix formulas, and drawings in text."""

from collections.abc import Iterator

from ..functions.builtin import FUNCTIONS
from ..runtime.agent import number
from .expr import Expr
from .vocabulary import Words, vocabulary_of

# Each function's sign, and how tightly it binds, as in Python. `/` is protected division.
SIGNS = {function.name: (function.symbol, function.binding) for function in FUNCTIONS if function.sign}


def label(node: Expr, inputs: Words, exact: bool = False) -> str:
    words = vocabulary_of(inputs)
    if node.args:
        return words.calls.get(node.name) or SIGNS[node.name][0]
    if node.input is not None:
        return words.inputs[node.input]
    if node.name in words.leaves:
        return words.leaves[node.name]
    return node.name.removesuffix(".0") if exact or node.gives is bool else number(float(node.name))


def formula(tree: Expr, inputs: Words, exact: bool = False, within: int = 0) -> str:
    """The infix form. With `exact` constants, it parses back to the very same tree."""
    words = vocabulary_of(inputs)
    if not tree.args:
        return label(tree, words, exact)
    if tree.name in words.calls:
        return f"{words.calls[tree.name]}({formula(tree.args[0], words, exact)})"
    sign, binding = SIGNS[tree.name]

    def part(index: int, tighter: int) -> str:
        return formula(tree.args[index], words, exact, binding + tighter)

    if sign == "*" and not exact and tree.args[0] == tree.args[1]:
        return f"({part(0, -binding)})²" if tree.args[0].args or tree.args[0].input is None else f"{part(0, 0)}²"
    if sign == "if":
        text = f"{part(1, 1)} if {part(0, 1)} else {part(2, 0)}"
    elif sign == "not":
        text = f"not {part(0, 0)}"
    elif sign in ("<", "=="):
        # Without brackets, `a < b == c` would read as a chain.
        text = f"{part(0, 1)} {sign} {part(1, 1)}"
    else:
        # Float arithmetic is not associative, so the right side keeps its brackets.
        text = f"{part(0, 0)} {sign} {part(1, 1)}"
    return f"({text})" if binding < within else text


def drawing(tree: Expr, inputs: Words, stem: str = "", below: str = "") -> Iterator[str]:
    """A line for each node, in prefix order."""
    yield stem + label(tree, inputs)
    for index, arg in enumerate(tree.args, 1):
        last = index == len(tree.args)
        yield from drawing(arg, inputs, below + ("└ " if last else "├ "), below + ("  " if last else "│ "))
