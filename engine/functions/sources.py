"""Functions as the source of an exported champion, in which a name is a str."""

import builtins
import inspect
import math
import re
import textwrap
from collections.abc import Callable
from numbers import Real
from types import ModuleType
from typing import Any

from memgp.tasks import InputError

from .builtin import FUNCTIONS, HELPERS
from .function import Function
from .own import OwnFunction

ON_NAMES = {
    "is_name": "def is_name(value):\n    return isinstance(value, str)",
    "as_number": '''def as_number(value):
    """A name reads 0."""
    return 0.0 if isinstance(value, str) else value''',
    "as_float": "def as_float(value):\n    return value if isinstance(value, str) else float(value)",
    "class_of": '''def class_of(value):
    """The name of a class reads as that class, and any other name as 0."""
    if isinstance(value, str):
        return float(ANSWERS.index(value)) if value in ANSWERS else 0.0
    return value''',
}
_ON_FLOATS = '''def on_floats(function):
    """The function is given floats and gives one. Where an operand is not finite, the result is NaN."""
    return lambda *given: float(function(*map(float, given))) if all(map(math.isfinite, given)) else math.nan'''
# What an exported module may define or call, and so what none of its variables may be called.
MODULE_NAMES = {*HELPERS, *ON_NAMES, *(function.name for function in FUNCTIONS if function.word)}
MODULE_NAMES |= {"all", "bool", "float", "int", "isinstance", "len", "map", "next", "range", "str", "zip"}
MODULE_NAMES |= {"sys", "deque", "on_floats", "read", "inputs_of", "action_of", "allowed", "differing_bits", "Agent"}


def source_of(helper: Callable[..., Any]) -> str:
    return ON_NAMES.get(helper.__name__) or inspect.getsource(helper).strip()


def function_sources(function: Function) -> list[str]:
    """Definitions after which the function can be called by its name."""
    sources = [source_of(helper) for helper in function.helpers]
    if any(helper.__name__ == function.name for helper in function.helpers):
        return sources
    operands = "abc"[: function.arity]
    return [*sources, f"def {function.name}({', '.join(operands)}):\n    return {function.python.format(*operands)}"]


def own_source(own: OwnFunction, name: str) -> list[str]:
    """A user's function under that name, after the modules and the numbers that it reads."""
    try:
        source = textwrap.dedent(inspect.getsource(own.plain))
    except OSError:
        raise InputError(
            f"the source of your function {own.record.name} cannot be read. Put it in a task file."
        ) from None
    definition = source[re.search(r"^def ", source, re.MULTILINE).start() :]  # type: ignore[union-attr]
    outer = inspect.getclosurevars(own.plain)
    needs = [_definition(own, *pair) for pair in (dict(outer.globals) | dict(outer.nonlocals)).items()]
    renamed = definition.strip().replace(own.record.name, name, 1) if name != own.record.name else definition.strip()
    return [*filter(None, needs), _ON_FLOATS, f"@on_floats\n{renamed}"]


def _definition(own: OwnFunction, name: str, value: object) -> str:
    if value is own.plain or (value is math and name == "math"):
        return ""
    if name not in MODULE_NAMES or getattr(builtins, name, None) is value:
        if isinstance(value, ModuleType):
            return f"import {value.__name__} as {name}"
        if isinstance(value, Real):
            return f"{name} = {value!r}" if isinstance(value, int) else f'{name} = float("{float(value)!r}")'
        name_in_math = getattr(value, "__name__", "")
        if name_in_math and getattr(math, name_in_math, None) is value:
            return f"{name} = math.{name_in_math}"
    raise InputError(
        f"your function {own.record.name} reads {name}, which the export cannot carry. "
        "Use only numbers and the module math, as in math.floor(x)."
    )
