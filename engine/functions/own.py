"""Users' own functions. A champion holds such a function's name alone, and the task file gives its meaning."""

import inspect
import keyword
import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from numbers import Real
from typing import TypeVar

from memgp.tasks.errors import InputError, quoted
from memgp.tasks.registry import MARKED_FUNCTION

from .builtin import FUNCTIONS, OP_OF
from .function import Function, Sort

MOST_OPERANDS = 3
# A search soon meets any number. These find the usual faults, such as a root of -1, before it begins.
_PROBES = (0.0, 1.0, -1.0, 2.0, 0.5, -7.0, 40.0)
_TAKEN = {"output", "full", *(word for function in FUNCTIONS for word in (function.word, function.name))}

Plain = TypeVar("Plain", bound=Callable[..., float])


@dataclass(frozen=True)
class OwnFunction:
    record: Function
    plain: Callable[..., float]

    def __call__(self, *operands: float) -> float:
        """Where an operand is not finite, the result is NaN and the user's code does not run."""
        if not all(map(math.isfinite, operands)):
            return math.nan
        try:
            result = self.plain(*operands)
            if not isinstance(result, Real) and not hasattr(result, "dtype"):
                raise TypeError(f"it gave {quoted(result)}, which is no number")
            return float(result)
        except Exception as error:
            call = f"{self.record.name}({', '.join(f'{operand:g}' for operand in operands)})"
            raise InputError(
                f"your function raised at {call}: {type(error).__name__}: {error}. "
                "A program may hand it any numbers, so let it give a number for all of them."
            ) from None


_own: dict[str, OwnFunction] = {}


def function(plain: Plain) -> Plain:
    """Mark a plain function of one to three numbers, so that rules may call it and `--ops` may name it."""
    if not inspect.isfunction(plain) or not plain.__name__.isidentifier():
        raise InputError("memgp.engine.function goes on the line above a def, as @memgp.engine.function.")
    name, parameters = plain.__name__, inspect.signature(plain).parameters.values()
    if name.lower() in _TAKEN or keyword.iskeyword(name):
        raise InputError(f"memgp has a function or a word {name} already. Give yours another name.")
    is_simple = all(each.kind <= each.POSITIONAL_OR_KEYWORD and each.default is each.empty for each in parameters)
    if not is_simple or not 1 <= len(parameters) <= MOST_OPERANDS:
        raise InputError(f"your function {name} must take from 1 to {MOST_OPERANDS} numbers, with no defaults or *.")
    operands = ", ".join(f"{{{place}}}" for place in range(len(parameters)))
    latex = r"\operatorname{{" + name.replace("_", r"\_") + rf"}}}}\left({operands}\right)"
    takes = (Sort.NUMBER,) * len(parameters)
    own = OwnFunction(Function(name, f"{name}({operands})", takes, word=name, latex=latex, keeps_whole=False), plain)
    _own[name] = own
    setattr(plain, MARKED_FUNCTION, True)
    return plain


def own_function(name: str) -> OwnFunction:
    if name not in _own:
        raise InputError(f"the function {name} is not known. Name the file that marks it with --task-file.")
    return _own[name]


def known_function(name: str) -> Function:
    """The record of a function that some rules call."""
    return FUNCTIONS[OP_OF[name]] if name in OP_OF else own_function(name).record


def probe(own: OwnFunction) -> None:
    """Raises an InputError if the function does."""
    for operands in product(_PROBES, repeat=own.record.arity):
        own(*operands)


def rule_functions() -> dict[str, Function]:
    """All that rules may call, by name."""
    built_in = {record.name: record for record in FUNCTIONS if record.word}
    return built_in | {name: own.record for name, own in _own.items()}
