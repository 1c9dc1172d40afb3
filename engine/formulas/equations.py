"""A tree's formula with one step's values in it."""

from collections.abc import Mapping, Sequence

from ..runtime.agent import number
from ..runtime.equation import Equation
from ..runtime.program import Program
from .expr import Expr
from .notation import formula
from .vocabulary import Words


def tree_equations(
    trees: Mapping[str, Expr], words: Words, program: Program, place: int, registers: Sequence[float]
) -> list[Equation]:
    """The one equation of the role at that place, if it has a tree. The program shows the nodes in prefix order."""
    role = program.layout.roles[place]
    if role not in trees:
        return []
    earlier = list(trees.values())[: list(trees).index(role)]
    values = (registers[register] for register in program.shown[sum(tree.size for tree in earlier) :])

    def fill(node: Expr) -> tuple[Expr, Expr, float]:
        """The node with values for its leaves, the same with values for its arguments, and its own value."""
        value = next(values)
        if not node.args:
            return Expr(number(value)), Expr(number(value)), value
        args = [fill(arg) for arg in node.args]
        filled = Expr(node.name, tuple(arg for arg, _, _ in args))
        return filled, Expr(node.name, tuple(Expr(number(result)) for _, _, result in args)), value

    filled, reduced, value = fill(trees[role])
    texts = formula(trees[role], words), formula(filled, words, exact=True)
    return [Equation(role, *texts, value, formula(reduced, words, exact=True))]
