"""The one thing that every agent compiles to: a straight-line program over registers.

The first registers hold what the layout reads. Instruction i writes register `width + i` and no other, so a
step is a pure function and every intermediate value can be shown. A tap is the register that holds a role's value.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Floats, Ints

from ..functions.builtin import CONST, COPY, MAX, MIN
from ..memories.bid_list import Wiring
from .layout import Layout

# The tap of a role that the agent lacks. Such a bid never wins, and any other such role is 0.
ABSENT = -1
_PADDING = ((0, 0, 0), (0, 0), (0,), ())

Code = NDArray[np.uint32]


class Instruction(NamedTuple):
    """`op` is a function's place in `functions/builtin.py`, or one of the ops of `rule_program.py`."""

    op: int
    operands: tuple[int, ...]
    value: float = 0.0


class Programs(NamedTuple):
    """Programs laid end to end for the kernels. A row of `code` is an op and three operands."""

    code: Code
    values: Floats
    code_starts: Ints
    taps: Ints
    tap_starts: Ints
    wiring: Wiring


@dataclass(frozen=True)
class Program:
    layout: Layout
    instructions: tuple[Instruction, ...]
    # One for each of the layout's roles.
    taps: tuple[int, ...]
    # The register behind each line of the agent's listing.
    shown: tuple[int, ...] = ()

    @property
    def width(self) -> int:
        return len(self.layout.reads)

    @property
    def inputs(self) -> tuple[str, ...]:
        """The task's inputs and the list's ends."""
        return (*self.layout.inputs, *self.layout.ends)

    @property
    def states(self) -> tuple[str, ...]:
        """All else that it reads."""
        return self.layout.reads[len(self.inputs) :]

    @property
    def deciding_taps(self) -> tuple[int, ...]:
        """Those of the bids, or else that of the output."""
        return self.taps[: len(self.layout.deciding_roles)]

    @property
    def state_taps(self) -> tuple[int, ...]:
        return self.taps[len(self.layout.deciding_roles) :]

    @property
    def result_taps(self) -> tuple[int, ...]:
        """The output's, which is ABSENT with a list, then the states'."""
        return (ABSENT, *self.state_taps) if self.layout.bid_list else self.taps

    @property
    def stateless(self) -> bool:
        """Whether the state stays 0. Ask a pruned program, whose unread state is gone."""
        return all(tap in (ABSENT, own) for own, tap in enumerate(self.state_taps, len(self.inputs)))

    @cached_property
    def packed(self) -> Any:
        """The program as its executor takes it."""
        return pack([self])

    def live_registers(self) -> set[int]:
        """The registers that can affect a bid or the output, now or through a memory."""
        return self._live()[0]

    def _live(self) -> tuple[set[int], set[int]]:
        """The live registers, and the places of the taps that matter."""
        layout, width = self.layout, self.width
        drivers = {
            read: taps for reads, taps in zip(layout.read_ranges, layout.tap_ranges, strict=True) for read in reads
        }
        live: set[int] = set()
        places = set(range(len(layout.deciding_roles)))
        pending = list(self.deciding_taps)
        while pending:
            register = pending.pop()
            if register in live or register == ABSENT:
                continue
            live.add(register)
            if register >= width:
                pending += self.instructions[register - width].operands
            for place in drivers.get(register, ()):
                places.add(place)
                pending.append(self.taps[place])
        return live, places

    def pruned(self) -> "Program":
        """The same behaviour without dead code, copies or repeats. A memory that nothing reads stays empty."""
        (live, places), width = self._live(), self.width
        moved = {register: register for register in (ABSENT, *range(width))}
        kept: list[Instruction] = []
        computed: dict[object, int] = {}
        for register, (op, operands, value) in enumerate(self.instructions, width):
            if register not in live:
                continue
            operands = tuple([moved[operand] for operand in operands])
            if op == COPY:
                moved[register] = operands[0]
                continue
            key = (op, operands, value.hex())
            if key not in computed:
                computed[key] = width + len(kept)
                kept.append(Instruction(op, operands, value))
            moved[register] = computed[key]
        taps = [moved[tap] if place in places else ABSENT for place, tap in enumerate(self.taps)]
        return Program(self.layout, tuple(kept), tuple(taps))

    def with_constant(self, register: int, value: float) -> Self:
        instructions = list(self.instructions)
        instructions[register - self.width] = Instruction(CONST, (), value)
        return replace(self, instructions=tuple(instructions))


class Builder:
    """Collects instructions; each call gives the register that holds its result."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.width = layout, len(layout.reads)
        self.instructions: list[Instruction] = []

    def emit(self, op: int, *operands: int, value: float = 0.0) -> int:
        self.instructions.append(tuple.__new__(Instruction, (op, operands, value)))  # twice as fast as Instruction()
        return self.width + len(self.instructions) - 1

    def constant(self, value: float) -> int:
        return self.emit(CONST, value=float(value))

    def clamp(self, register: int, low: float, high: float) -> int:
        """A NaN becomes `high`."""
        return self.emit(MAX, self.constant(low), self.emit(MIN, self.constant(high), register))

    def finish(self, taps: Sequence[int], shown: Sequence[int]) -> Program:
        """There is a tap for each of the layout's roles."""
        return Program(self.layout, tuple(self.instructions), tuple(taps), tuple(shown))


def pack(programs: Sequence[Program]) -> Programs:
    """The programs differ in their states at most."""
    instructions = [instruction for program in programs for instruction in program.instructions]
    code: list[int] = []
    for op, operands, _ in instructions:
        code.append(op)
        code += operands + _PADDING[len(operands)]
    return Programs(
        np.array(code, np.uint32).reshape(-1, 4),
        np.array([instruction.value for instruction in instructions], float),
        starts_of([len(program.instructions) for program in programs]),
        np.array([tap for program in programs for tap in program.taps], np.int64),
        starts_of([len(program.taps) for program in programs]),
        programs[0].layout.wiring,
    )


def starts_of(lengths: Sequence[int] | Ints) -> Ints:
    """Where each of several arrays begins when they are joined, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts
