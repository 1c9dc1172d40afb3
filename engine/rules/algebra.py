"""Handing the sums and products of a rule to an algebra, which sees a plain unknown for all else."""

from ..formulas.expr import Expr, constant
from ..runtime.shrinker import Algebra
from .folding import Folder, is_call, pops, with_plain_signs
from .syntax import Call, Node, Number, call

_ARITHMETIC = ("add", "sub", "mul", "neg")


def with_algebra(node: Node, algebra: Algebra, folder: Folder) -> Node:
    """Never larger, and equal over the real numbers. A pop stays where it is, as it is more than a value."""
    if not is_call(node, *_ARITHMETIC) or pops(node):
        return node.with_args(tuple([with_algebra(arg, algebra, folder) for arg in node.args]))
    unknowns: dict[Node, Expr] = {}

    def hidden(part: Node) -> Expr:
        if isinstance(part, Call) and part.function in _ARITHMETIC:
            operands = tuple([hidden(arg) for arg in part.args])
            return Expr("sub", (constant(0), *operands)) if part.function == "neg" else Expr(part.function, operands)
        part = with_algebra(part, algebra, folder).mapped(folder.node)
        if isinstance(part, Number):
            return constant(part.value)
        return unknowns.setdefault(part, Expr(f"part{len(unknowns)}"))

    polynomial = hidden(node)
    parts = {unknown: part for part, unknown in unknowns.items()}

    def shown(tree: Expr) -> Node:
        if tree.args:
            return with_plain_signs(call(tree.name, *map(shown, tree.args)))
        return parts[tree] if tree.value is None else Number(tree.value)

    # Arithmetic reads a name as 0, so `symbol + 1 - 1` is not `symbol` where that may be a name.
    forms = [form for form in (shown(polynomial), shown(algebra(polynomial))) if not folder.may_be_name(form)]
    return min([node, *forms], key=lambda form: form.size)
