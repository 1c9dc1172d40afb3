"""A champion's formulas as LaTeX, for the amsmath package."""

import re
from collections.abc import Sequence

from memgp.engine.formulas.expr import Expr
from memgp.engine.formulas.notation import SIGNS, label
from memgp.engine.trees.team import Team

from ..champion import Champion

_SPECIAL = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_SPECIAL |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
_SIGNS = {"*": r"\cdot", "==": "=", "and": r"\land", "or": r"\lor"}


def escape(text: str) -> str:
    """Text that LaTeX prints as it is."""
    return re.sub(
        r"[\\~^<>|\[\]&%$#_{}]", lambda match: _SPECIAL.get(match[0], "\\" + match[0]), " ".join(text.split())
    )


def write_latex(champion: Champion) -> str:
    agent, names = champion.agent, champion.task.input_names
    if isinstance(agent, Team):
        sides = {role: _tree(tree, names) for role, tree in agent.trees.items()}
    else:
        sides = {part: _plain(formula) for part, formula in champion.formulas().items()}
    rows = " \\\\\n".join(f"  {_plain(part)} &= {side}" for part, side in sides.items())
    heading = f"% {escape(champion.name)}: {escape(str(champion.task))}\n% Division is protected: a / 0 = 1.\n"
    return f"{heading}\\begin{{align*}}\n{rows}\n\\end{{align*}}\n"


def _plain(formula: str) -> str:
    """An infix formula: words upright, powers of ten raised, and a step back as a subscript."""

    def word(match: re.Match[str]) -> str:
        if match["power"]:
            return rf"{match['digits']} \cdot 10^{{{int(match['power'])}}}"
        return rf"\text{{{escape(match['word'])}}}"

    text = re.sub(r"(?P<digits>[\d.]+)e(?P<power>[-+]\d+)|(?P<word>[^\W\d²][^\W²]*(?: [^\W\d²]+)*)", word, formula)
    return text.replace("*", r"\cdot").replace("²", "^2").replace("[-1]", "_{t-1}").replace(r"\text{inf}", r"\infty")


def _tree(tree: Expr, names: Sequence[str], within: int = 0) -> str:
    if not tree.args:
        text = _plain(label(tree, names))
        return rf"\left({text}\right)" if within and (text[0] == "-" or "cdot" in text) else text
    sign, binding = SIGNS[tree.name]
    if sign == "/":
        return rf"\frac{{{_tree(tree.args[0], names)}}}{{{_tree(tree.args[1], names)}}}"
    if sign == "if":
        condition, then, otherwise = (_tree(arg, names) for arg in tree.args)
        text = rf"\begin{{cases}} {then} & \text{{if }} {condition} \\ {otherwise} & \text{{otherwise}} \end{{cases}}"
    elif sign == "not":
        text = rf"\lnot {_tree(tree.args[0], names, binding + 2)}"
    else:
        text = (
            f"{_tree(tree.args[0], names, binding)} {_SIGNS.get(sign, sign)} {_tree(tree.args[1], names, binding + 1)}"
        )
    return rf"\left({text}\right)" if binding < within else text
