"""memgp's own functions. To add one, add its record at the end: stored runs know a function by its place here."""

import math
from typing import Any

from .function import Binding, Function, Sort
from .numbers import as_number, floor, mod, whole, wrapped

NUMBER, CONDITION, ANY = Sort

# By op, which is a function's number in a program.
FUNCTIONS: list[Function] = []


def _define(name: str, python: str, **record: Any) -> int:
    FUNCTIONS.append(Function(name, python, **record))
    return len(FUNCTIONS) - 1


def _arithmetic(name: str, sign: str, binding: Binding, latex: str, odds: int) -> int:
    form = f"{{0}} {sign} {{1}}"
    latex = f"{{0}} {latex} {{1}}"
    return _define(name, form, word=name, sign=form, binding=binding, latex=latex, odds=odds, keeps_remainders=True)


def _test(name: str, sign: str, binding: Binding, latex: str, takes: tuple[Sort, ...], odds: int = 0) -> int:
    """A function that gives 1 or 0. Its sign is Python's own."""
    truths = [f"({{{place}}} != 0)" if sort is CONDITION else f"{{{place}}}" for place, sort in enumerate(takes)]
    python = f"1.0 if {sign.format(*truths)} else 0.0"
    word = name.removesuffix("_")
    return _define(
        name, python, takes=takes, gives=CONDITION, word=word, sign=sign, binding=binding, latex=latex, odds=odds
    )


def _comparison(name: str, sign: str, latex: str, sort: Sort = NUMBER, odds: int = 0) -> int:
    return _test(name, f"{{0}} {sign} {{1}}", Binding.COMPARISON, f"{{0}} {latex} {{1}}", (sort, sort), odds)


def _activation(name: str, python: str, **record: Any) -> int:
    return _define(name, python, takes=(NUMBER,), keeps_whole=False, **record)


def protected_div(a: float, b: float) -> float:
    return 1.0 if b == 0 else a / b


def floor_div(a: float, b: float) -> float:
    """`a // b`, which is 0 where `b` is 0."""
    return 0.0 if b == 0 else floor(a / b)


def xor(a: float, b: float) -> float:
    """Bit by bit, of the nearest whole numbers."""
    return float(int(whole(a)) ^ int(whole(b)))


def sigmoid(z: float) -> float:
    z = 5.0 * z
    z = z if z < 60.0 else 60.0
    return 1.0 / (1.0 + math.exp(-z if z > -60.0 else 60.0))


def exp(z: float) -> float:
    return math.inf if z > 709.782712893384 else math.exp(z)


ADD = _arithmetic("add", "+", Binding.SUM, "+", odds=6)
SUB = _arithmetic("sub", "-", Binding.SUM, "-", odds=4)
MUL = _arithmetic("mul", "*", Binding.PRODUCT, r"\cdot", odds=4)
DIV = _define(
    "protected_div",
    "protected_div({0}, {1})",
    word="div",
    sign="{0} / {1}",
    binding=Binding.PRODUCT,
    latex=r"\frac{{{0}}}{{{1}}}",
    helpers=(protected_div,),
    keeps_whole=False,
)
CONST = _define("constant", "{value}", takes=())
WEIGH = _define("weigh", "{0} + {1} * {value}", keeps_whole=False)
IF = _define(
    "if_then_else",
    "{1} if {0} != 0 else {2}",
    takes=(CONDITION, ANY, ANY),
    gives=ANY,
    word="if",
    sign="{1} if {0} else {2}",
    binding=Binding.IF,
    latex=r"\begin{{cases}} {1} & \text{{if }} {0} \\ {2} & \text{{otherwise}} \end{{cases}}",
    odds=2,
)
AND = _test("and_", "{0} and {1}", Binding.AND, r"{0} \land {1}", (CONDITION, CONDITION))
OR = _test("or_", "{0} or {1}", Binding.OR, r"{0} \lor {1}", (CONDITION, CONDITION))
NOT = _test("not_", "not {0}", Binding.NOT, r"\lnot {0}", (CONDITION,), odds=2)
LT = _comparison("lt", "<", "<", odds=2)
EQ = _comparison("eq", "==", "=", ANY, odds=2)
COPY = _define("copy", "{0}", takes=(ANY,), gives=ANY)
MIN = _define("min", "{1} if {1} < {0} else {0}", word="min", latex=r"\min\left({0}, {1}\right)", odds=1)
MAX = _define("max", "{1} if {1} > {0} else {0}", word="max", latex=r"\max\left({0}, {1}\right)", odds=1)
SIGMOID = _activation("sigmoid", "sigmoid({0})", helpers=(sigmoid,))
TANH = _activation("tanh", "math.tanh({0})")
# Networks guard these, so that none of them leaves its domain.
SIN = _activation("sin", "math.sin({0})")
EXP = _activation("exp", "exp({0})", helpers=(exp,))
LOG = _activation("log", "math.log({0})")
ABS = _define("abs", "abs({0})", takes=(NUMBER,), word="abs", latex=r"\left|{0}\right|", odds=1)
SQRT = _activation("sqrt", "math.sqrt({0})")
MOD = _define(
    "mod",
    "mod({0}, {1})",
    word="mod",
    sign="{0} % {1}",
    binding=Binding.PRODUCT,
    latex=r"{0} \bmod {1}",
    helpers=(floor, mod),
    odds=2,
)
# A modulus, or the classes of an answer.
WRAP = _define("wrap", "wrapped({0}, {value})", takes=(ANY,), helpers=(floor, whole, mod, wrapped))
AS_NUMBER = _define("as_number", "as_number({0}, {value})", takes=(ANY,), helpers=(as_number,))
FLOOR_DIV = _define(
    "floor_div",
    "floor_div({0}, {1})",
    word="floordiv",
    sign="{0} // {1}",
    binding=Binding.PRODUCT,
    latex=r"\left\lfloor\frac{{{0}}}{{{1}}}\right\rfloor",
    helpers=(floor, floor_div),
    odds=2,
)
XOR = _define("xor", "xor({0}, {1})", word="xor", latex=r"\left({0} \oplus {1}\right)", helpers=(floor, whole, xor))
NEG = _define(
    "neg",
    "-{0}",
    takes=(NUMBER,),
    word="neg",
    sign="-{0}",
    binding=Binding.MINUS,
    latex="-{0}",
    keeps_remainders=True,
)
NE = _comparison("ne", "!=", r"\neq", ANY, odds=1)
LE = _comparison("le", "<=", r"\leq")
GT = _comparison("gt", ">", ">")
GE = _comparison("ge", ">=", r"\geq")

OP_OF = {function.name: op for op, function in enumerate(FUNCTIONS)}
# All that the records' expressions call.
HELPERS: dict[str, Any] = {"math": math} | {
    helper.__name__: helper for function in FUNCTIONS for helper in function.helpers
}
