"""Breakpoints: actions, `mistake` and comparisons, joined by `and`, with commas or `or` between breakpoints."""

import operator
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgp.champions.returns import running_returns
from memgp.engine import Trace
from memgp.tasks import InputError
from memgp.tasks.episode import Floats
from memgp.tasks.errors import quoted, unknown
from memgp.tasks.lexicon import ASK
from memgp.tasks.task import lexicon_of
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


class Condition(NamedTuple):
    """A name with no test holds where its quantity is not 0."""

    name: str
    test: str = ""
    value: float = 0.0
    negated: bool = False
    # The symbol whose code the value is, if it was given by name.
    symbol: str = ""

    def __str__(self) -> str:
        text = f"{self.name} {self.test} {self.symbol or format(self.value, '.15g')}" if self.test else self.name
        return f"not {text}" if self.negated else text

    def holds(self, values: Floats) -> NDArray[np.bool_]:
        test = _TESTS[self.test or "!="]
        result: NDArray[np.bool_] = test(np.isnan(values), True) if np.isnan(self.value) else test(values, self.value)
        return ~result if self.negated else result


class Breakpoint(NamedTuple):
    conditions: tuple[Condition, ...]

    def __str__(self) -> str:
        return " and ".join(map(str, self.conditions))


def quantities(trace: Trace) -> dict[str, Floats]:
    """The inputs as they were read; the states and the sizes as they are after the step."""
    layout, program = trace.layout, trace.program
    events = {"mistake": trace.wrong}
    if layout.bid_list:
        events |= {name: trace.actions == action for action, name in enumerate(ACTIONS)}
    named = {"step": np.arange(1.0, len(trace) + 1)}
    if sizes := [history.sizes for history in trace.histories if not history.memory.single]:
        named["size"] = np.sum(sizes, axis=0, dtype=float)
    if trace.episode.rewards is not None:
        events = {}
        named |= {"reward": trace.episode.rewards, "return": running_returns(trace.episode)}
    named |= {name.lower(): trace.role_values[:, at] for at, name in enumerate(layout.roles)}
    named |= {name.lower(): trace.read[:, at] for at, name in enumerate(program.inputs)}
    named |= {name.lower(): trace.states[:, at] for at, name in enumerate(program.states)}
    # An action's name means the action, and not its bid.
    flags = {name: happened.astype(float) for name, happened in events.items()}
    return flags | named | flags


def parse_breakpoints(text: str, trace: Trace) -> list[Breakpoint]:
    names = list(quantities(trace))
    parts = [part for part in re.split(r",|(?<!\S)or(?!\S)", text.lower()) if part.strip()]
    return [
        Breakpoint(tuple(_condition(piece.strip(), names, trace) for piece in re.split(r"(?<!\S)and(?!\S)", part)))
        for part in parts
    ]


def _condition(text: str, names: Sequence[str], trace: Trace) -> Condition:
    if not text:
        raise InputError("`and` needs a condition on each side, as in mistake and step > 3.")
    negated = text.startswith("not ")
    name, *rest = (piece.strip() for piece in re.split(f"({'|'.join(_TESTS)})", text.removeprefix("not "), maxsplit=1))
    if name not in names:
        raise unknown("name", name, names)
    if not rest:
        return Condition(name, negated=negated)
    if name in (*ACTIONS, "mistake"):
        raise InputError(f"{name} happens or does not, and has no value to compare. Write {name}, or not {name}.")
    inputs, symbol = [each.lower() for each in trace.task.inputs], rest[1].strip("'\"")
    if (
        name in inputs
        and symbol != ASK
        and (code := lexicon_of(trace.task).input_code(symbol, inputs.index(name))) is not None
    ):
        return Condition(name, rest[0], code, negated, symbol)
    try:
        return Condition(name, rest[0], float(rest[1]), negated)
    except ValueError:
        raise InputError(f"{quoted(rest[1])} is not a number. Write it as in {name} > 3.") from None


def hits(breakpoints: Sequence[Breakpoint], trace: Trace) -> list[int]:
    """The steps at which any of them holds. One that names what an edit has removed holds nowhere."""
    known = quantities(trace) if breakpoints else {}
    holds = np.zeros(len(trace), bool)
    for (conditions,) in breakpoints:
        if all(condition.name in known for condition in conditions):
            holds |= np.all([condition.holds(known[condition.name]) for condition in conditions], axis=0)
    steps: list[int] = np.flatnonzero(holds).tolist()
    return steps
