"""Running a stateless program on intervals of its first input, to show that one action holds on the whole of each.

Rounded + - * / are monotone in each argument (division, on each side of 0). So the results at an interval's ends,
computed in float64, bound every float64 result inside it, and nothing needs to be rounded outward.
"""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np

from memgp.engine.functions import builtin as ops
from memgp.engine.runtime.execution import Marks, evaluate
from memgp.engine.runtime.program import ABSENT, Instruction, Program
from memgp.tasks.episode import Floats, Ints

# A maths library's exp or tanh is neither exact nor surely monotone, but it is far closer than this share.
_LIBRARY_ERROR = 1e-12


class Bounds(NamedTuple):
    """A register's least and greatest value on each interval. NaN means that it may be anything, NaN too."""

    low: Floats
    high: Floats


def actions_on(program: Program, rows: Floats, highs: Floats) -> tuple[Ints, Marks]:
    """The action on each row, and whether it surely stays the same as the first input rises to `highs`."""
    actions, at_rows = evaluate(program, rows, np.arange(program.width + len(program.instructions)))
    registers = _Registers()
    registers.add("first input", Bounds(rows[:, 0], highs))
    for column in range(1, program.width):
        registers.add(column, Bounds(rows[:, column], rows[:, column]))
    with np.errstate(all="ignore"):
        for register, instruction in enumerate(program.instructions, program.width):
            registers.execute(instruction, at_rows[:, register])
    bids = {role: registers.of[tap] for role, tap in enumerate(program.deciding_taps) if tap != ABSENT}
    return actions, _always_wins(actions, bids) | (rows[:, 0] == highs)


class _Registers:
    """Registers that surely hold the same value share one Bounds object, so `x - x` and exact ties are seen."""

    def __init__(self) -> None:
        self.of: list[Bounds] = []
        self._by_meaning: dict[Hashable, Bounds] = {}

    def add(self, meaning: Hashable, bounds: Bounds) -> None:
        if (value := _constant(bounds)) is not None:
            meaning = ("constant", value)
        self.of.append(self._by_meaning.setdefault(meaning, bounds))

    def execute(self, instruction: Instruction, at_low_end: Floats) -> None:
        op, value = instruction.op, instruction.value
        operands = [self.of[register] for register in instruction.operands]
        if (same := _unchanged_operand(op, operands)) is not None:
            self.of.append(same)
            return
        # Where no operand varies, the executor's own result is the only one.
        fixed = np.ones(len(at_low_end), bool)
        for operand in operands:
            fixed &= operand.low == operand.high
        bounds = Bounds(at_low_end, at_low_end)
        if not fixed.all():
            bounds = _choose(fixed, bounds, _apply(op, operands, value))
        sources = [id(operand) for operand in operands]
        if op in (ops.ADD, ops.MUL):
            sources.sort()
        self.add((op, value, *sources), bounds)


def _constant(bounds: Bounds) -> float | None:
    first = float(bounds.low[0])
    same = first == bounds.high[-1] and (bounds.low == first).all() and (bounds.high == first).all()
    return first if same else None


def _unchanged_operand(op: int, operands: list[Bounds]) -> Bounds | None:
    """The operand that is the result, as in x + 0. The sign of a zero may differ, which no instruction can tell."""
    if op == ops.IF and (condition := _constant(operands[0])) is not None:
        return operands[1] if condition else operands[2]
    neutral = {ops.ADD: 0, ops.SUB: 0, ops.MUL: 1, ops.DIV: 1}.get(op)
    if neutral is None:
        return None
    if _constant(operands[1]) == neutral:
        return operands[0]
    if op in (ops.ADD, ops.MUL) and _constant(operands[0]) == neutral:
        return operands[1]
    return None


def _always_wins(actions: Ints, bids: dict[int, Bounds]) -> Marks:
    sure = np.ones(len(actions), bool)
    for winner, winning in bids.items():
        for rival, rivals in bids.items():
            if rivals is not winning:
                beaten = rivals.high < winning.low if rival < winner else rivals.high <= winning.low
                sure &= beaten | (actions != winner)
    return sure


def _apply(op: int, operands: list[Bounds], value: float) -> Bounds:
    a, b = operands[0], operands[min(1, len(operands) - 1)]
    if op in (ops.ADD, ops.SUB, ops.MUL, ops.DIV):
        return _arithmetic(op, a, b)
    if op == ops.WEIGH:
        weight = np.full(len(a.low), value)
        return _corners(np.add, a, _corners(np.multiply, b, Bounds(weight, weight)))
    if op == ops.IF:
        either = Bounds(np.minimum(b.low, operands[2].low), np.maximum(b.high, operands[2].high))
        return _choose(_never_zero(a), b, _choose(_always_zero(a), operands[2], either))
    if op in (ops.AND, ops.OR, ops.NOT, ops.LT, ops.EQ):
        surely, surely_not = _condition(op, a, b)
        return Bounds(surely.astype(float), (~surely_not).astype(float))
    if op in (ops.MIN, ops.MAX):
        pick = np.minimum if op == ops.MIN else np.maximum
        return Bounds(pick(a.low, b.low), pick(a.high, b.high))
    if op == ops.ABS:
        return Bounds(np.maximum(0, np.maximum(a.low, -a.high)), np.maximum(-a.low, a.high))
    if op == ops.SIGMOID:
        low, high = _rising(lambda x: 1 / (1 + np.exp(-np.clip(5 * x, -60, 60))), a)
        return Bounds(low, np.minimum(high, 1))
    if op == ops.TANH:
        return _rising(np.tanh, a)
    return _anything(a)


def _arithmetic(op: int, a: Bounds, b: Bounds) -> Bounds:
    zeros = np.zeros(len(a.low))
    one = Bounds(zeros + 1, zeros + 1)
    if a is b and op in (ops.SUB, ops.DIV):
        result = one if op == ops.DIV else Bounds(zeros, zeros)
        return _choose(np.isfinite(a.low) & np.isfinite(a.high), result, _anything(a))
    if op == ops.DIV:
        return _choose(_always_zero(b), one, _choose(_never_zero(b), _corners(np.divide, a, b), _anything(a)))
    functions: dict[int, Callable[[Floats, Floats], Floats]] = {
        ops.ADD: np.add,
        ops.SUB: np.subtract,
        ops.MUL: np.multiply,
    }
    return _corners(functions[op], a, b)


def _corners(function: Callable[[Floats, Floats], Floats], a: Bounds, b: Bounds) -> Bounds:
    results = np.array([function(x, y) for x in a for y in b])
    low, high = results.min(axis=0), results.max(axis=0)
    # The one NaN that no corner shows is infinity times a 0 inside the interval.
    hidden_nan = (low == -np.inf) & (high == np.inf)
    low[hidden_nan] = high[hidden_nan] = np.nan
    return Bounds(low, high)


def _condition(op: int, a: Bounds, b: Bounds) -> tuple[Marks, Marks]:
    """Where it surely holds, and where it surely does not."""
    if op == ops.AND:
        return _never_zero(a) & _never_zero(b), _always_zero(a) | _always_zero(b)
    if op == ops.OR:
        return _never_zero(a) | _never_zero(b), _always_zero(a) & _always_zero(b)
    if op == ops.NOT:
        return _always_zero(a), _never_zero(a)
    if op == ops.LT:
        return a.high < b.low, (a.low >= b.high) | (a is b)
    equal = a.low <= a.high if a is b else (a.low == b.high) & (a.high == b.low)
    return equal, (a.high < b.low) | (b.high < a.low)


def _rising(function: Callable[[Floats], Floats], a: Bounds) -> Bounds:
    low, high = function(a.low), function(a.high)
    return Bounds(low - np.abs(low) * _LIBRARY_ERROR, high + np.abs(high) * _LIBRARY_ERROR)


def _always_zero(a: Bounds) -> Marks:
    zero: Marks = (a.low == 0) & (a.high == 0)
    return zero


def _never_zero(a: Bounds) -> Marks:
    return (a.low > 0) | (a.high < 0)


def _anything(like: Bounds) -> Bounds:
    unknown = np.full(len(like.low), np.nan)
    return Bounds(unknown, unknown)


def _choose(condition: Marks, chosen: Bounds, otherwise: Bounds) -> Bounds:
    return Bounds(np.where(condition, chosen.low, otherwise.low), np.where(condition, chosen.high, otherwise.high))
