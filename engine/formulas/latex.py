"""Formulas as LaTeX, for the amsmath package."""

import re
from collections.abc import Mapping

from .expr import Expr
from .notation import SIGNS, label
from .vocabulary import Words, vocabulary_of

_SPECIAL = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_SPECIAL |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
_SIGNS = {"*": r"\cdot", "==": "=", "and": r"\land", "or": r"\lor", "%": r"\bmod"}
_POWER_OR_WORD = re.compile(r"(?P<digits>[\d.]+)e(?P<power>[-+]\d+)|(?P<word>[^\W\d²][^\W²]*(?: [^\W\d²]+)*)")


def escape(text: str) -> str:
    """Text that LaTeX prints as it is."""
    one_line = " ".join(text.split())
    return re.sub(r"[\\~^<>|\[\]&%$#_{}]", lambda match: _SPECIAL.get(match[0], "\\" + match[0]), one_line)


def latex_of_text(formula: str) -> str:
    """An infix formula: words upright, powers of ten raised, and a step back as a subscript."""
    text = _POWER_OR_WORD.sub(_power_or_word, formula)
    return text.replace("*", r"\cdot").replace("²", "^2").replace("[-1]", "_{t-1}").replace(r"\text{inf}", r"\infty")


def equation_rows(sides: Mapping[str, str]) -> list[str]:
    """For align*, from each part's name and its side in LaTeX."""
    return [f"{latex_of_text(part)} &= {side}" for part, side in sides.items()]


def _power_or_word(match: re.Match[str]) -> str:
    if match["power"]:
        return rf"{match['digits']} \cdot 10^{{{int(match['power'])}}}"
    return rf"\text{{{escape(match['word'])}}}"


def latex_of_tree(tree: Expr, names: Words, within: int = 0) -> str:
    """`within` is how tightly the function around it binds."""
    words = vocabulary_of(names)
    if tree.name in words.leaves:
        return rf"\text{{{escape(words.leaves[tree.name])}}}"
    if tree.name in words.calls:
        return rf"\text{{{escape(words.calls[tree.name])}}}" + _bracketed(latex_of_tree(tree.args[0], words))
    if not tree.args:
        text = latex_of_text(label(tree, names))
        is_compound = text[0] == "-" or "cdot" in text
        return _bracketed(text) if within and is_compound else text
    sign, binding = SIGNS[tree.name]

    def part(index: int, within: int = 0) -> str:
        return latex_of_tree(tree.args[index], names, within)

    if sign == "/":
        return rf"\frac{{{part(0)}}}{{{part(1)}}}"
    if sign == "if":
        text = rf"\begin{{cases}} {part(1)} & \text{{if }} {part(0)} \\ {part(2)} & \text{{otherwise}} \end{{cases}}"
    elif sign == "not":
        text = rf"\lnot {part(0, binding + 2)}"
    else:
        text = f"{part(0, binding)} {_SIGNS.get(sign, sign)} {part(1, binding + 1)}"
    return _bracketed(text) if binding < within else text


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)"
