"""Breakpoints: an action, `mistake`, or a comparison of the list's size, an input or the state."""

import operator
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from memgp.engine import Trace
from memgp.tasks import InputError
from memgp.tasks.episode import Floats
from memgp.tasks.errors import quoted, unknown
from memgp.tasks.teacher import ACTIONS

_TESTS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}


class Breakpoint(NamedTuple):
    name: str
    test: str = ""
    value: float = 0.0

    def __str__(self) -> str:
        return f"{self.name} {self.test} {self.value:g}" if self.test else self.name


def _quantities(trace: Trace) -> dict[str, Floats]:
    """The inputs as they were read; the state and the size as they are after the step."""
    inputs = {name.lower(): trace.read[:, at] for at, name in enumerate(trace.program.inputs)}
    states = {name.lower(): trace.states[:, at] for at, name in enumerate(trace.program.states)}
    return {"size": np.array(trace.sizes, float)} | inputs | states


def parse_breakpoints(text: str, trace: Trace) -> list[Breakpoint]:
    breakpoints = []
    for part in filter(None, (part.strip() for part in text.lower().split(","))):
        name, *rest = (piece.strip() for piece in re.split(f"({'|'.join(_TESTS)})", part, maxsplit=1))
        if not rest:
            if name not in (*ACTIONS, "mistake"):
                raise InputError(f"{unknown('breakpoint', name, [*ACTIONS, 'mistake'])} Or compare, as in size > 3.")
            breakpoints.append(Breakpoint(name))
            continue
        if name not in _quantities(trace):
            raise unknown("quantity", name, _quantities(trace))
        try:
            breakpoints.append(Breakpoint(name, rest[0], float(rest[1])))
        except ValueError:
            raise InputError(f"{quoted(rest[1])} is not a number. Write it as in {name} > 3.") from None
    return breakpoints


def hits(breakpoints: Sequence[Breakpoint], trace: Trace) -> list[int]:
    """The steps at which any of them holds."""
    holds, quantities = np.zeros(len(trace), bool), _quantities(trace) if breakpoints else {}
    for name, test, value in breakpoints:
        if not test:
            holds |= trace.wrong if name == "mistake" else trace.actions == ACTIONS.index(name)
        elif name in quantities:
            values = quantities[name]
            holds |= _TESTS[test](np.isnan(values), True) if np.isnan(value) else _TESTS[test](values, value)
    steps: list[int] = np.flatnonzero(holds).tolist()
    return steps
