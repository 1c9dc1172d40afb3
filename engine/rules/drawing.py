"""Rules for other programs to show: as a graph, as LaTeX, and with their expressions as DEAP prints them."""

import re
from collections.abc import Iterator

from ..formulas.latex import escape, latex_of_text
from ..functions.function import Binding
from ..functions.own import known_function
from ..runtime import graph
from .listing import Listing
from .printing import INDEXING, declarations, effect_text, expression, guard_text, number_text, numbered_lines
from .syntax import Call, Effect, Input, LookUp, Name, Node, Number, Rule
from .vocabulary import GET, RULES_COMMENT

# Stands for an operand that is drawn as a node of its own.
_HOLE = Input("…")


def graph_of(listing: Listing) -> graph.Graph:
    """A box for each rule, above its trees. Dashed arrows give the order of the rules."""
    declared = enumerate(declarations(listing), 1)
    parts: list[graph.Node | graph.Edge] = [
        graph.Node(f"note{number}", " ".join(line), shape="note") for number, line in declared
    ]
    for number, rule in enumerate(listing.rules, 1):
        box, effect = f"rule{number}", effect_text(rule.effect, lambda node: _HOLE.name)
        condition = "" if rule.condition is None else f"if {_HOLE.name}: "
        parts.append(graph.Node(box, f"{number}. {guard_text(rule.guard)}: {condition}{effect}", shape="box"))
        if number > 1:
            parts.append(graph.Edge(f"rule{number - 1}", box, style="dashed", leads_back=True))
        for place, tree in enumerate(rule.trees):
            parts += _tree_parts(tree, box, f"{box}_{place}")
    return graph.Graph(parts)


def _tree_parts(tree: Node, box: str, prefix: str) -> Iterator[graph.Node | graph.Edge]:
    ids: dict[tuple[int, ...], str] = {}
    for path, node in tree.walk():
        ids[path] = f"{prefix}_{len(ids)}"
        yield graph.Node(ids[path], _label(node))
        yield graph.Edge(ids[path[:-1]] if path else box, ids[path])


def _label(node: Node) -> str:
    if isinstance(node, Call):
        return known_function(node.function).symbol
    return expression(node.with_args((_HOLE,) * len(node.args)))


def latex_rows(listing: Listing) -> list[str]:
    """Each has a guard and a statement, for align*."""
    rows = [(head, _text(body)) for head, body in declarations(listing)]
    rows += [(guard_text(rule.guard), _latex_statement(rule)) for rule in listing.rules]
    return [f"&{_text(head)} &&{body}" for head, body in rows]


def _latex_statement(rule: Rule) -> str:
    condition = "" if rule.condition is None else rf"\text{{if }} {_latex(rule.condition)} \text{{: }} "
    return condition + _latex_effect(rule.effect)


def _latex_effect(effect: Effect) -> str:
    args = [_latex(arg) for arg in effect.args]
    if not effect.part:
        return rf"{_text(effect.memory)} \gets {args[0]}"
    if effect.part in INDEXING:
        sign = r"\mathrel{+}=" if effect.adds else r"\gets"
        return rf"{_text(effect.memory)}\left[{args[0]}\right] {sign} {args[1]}"
    return rf"{_text(f'{effect.memory}.{effect.part}')}\left({''.join(args)}\right)"


def _latex(node: Node, within: int = Binding.IF) -> str:
    match node:
        case Call():
            function = known_function(node.function)
            bindings = (Binding.IF,) * function.arity if function.latex_encloses else function.operand_bindings
            text = function.latex.format(*map(_latex, node.args, bindings))
            needs_brackets = function.binding < within and not function.latex_encloses
        case Number(value):
            text = latex_of_text(number_text(value))
            needs_brackets = within > Binding.SUM and (value < 0 or "cdot" in text)
        case LookUp(memory, part) if part in INDEXING:
            return rf"{_text(memory)}\left[{_latex(node.args[0])}\right]"
        case LookUp(memory, part):
            return rf"{_text(f'{memory}.{part}')}\left({_latex(node.args[0])}\right)"
        case Name(name):
            return _text(f"`{name}'")
        case _:
            return _text(expression(node))
    return rf"\left({text}\right)" if needs_brackets else text


def _text(text: str) -> str:
    return rf"\text{{{escape(text)}}}"


def deap_lines(listing: Listing) -> list[str]:
    """The rules' own text, with each expression in prefix form. `parsing.py` reads that too."""
    return [RULES_COMMENT, *(line for _, line in numbered_lines(listing, _prefix_form))]


def _prefix_form(node: Node) -> str | None:
    args = ", ".join(expression(arg, override=_prefix_form) for arg in node.args)
    match node:
        case Call(function):
            return f"{function}({args})"
        case LookUp(memory, part):
            return f"{memory}.{GET if part in INDEXING else part}({args})"
        case Name(name):  # DEAP splits its text at these signs
            return re.sub(r"[(),]", lambda sign: rf"\x{ord(sign[0]):x}", repr(name))
    return None
