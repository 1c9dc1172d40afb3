"""The one thing that every agent compiles to: a straight-line program over registers.

The first registers hold what is read: the inputs, then the state. Instruction i writes register
`width + i` and no other, so a step is a pure function and every intermediate value can be shown.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Floats, Ints

(ADD, SUB, MUL, DIV, CONST, WEIGH, IF, AND, OR, NOT, LT, EQ) = range(12)
(COPY, MIN, MAX, SIGMOID, TANH, SIN, EXP, LOG, ABS, SQRT) = range(12, 22)

# A program's taps are the four bids, then its output, then the next value of each state register.
OUTPUT_TAP, STATE_TAP = 4, 5
ABSENT = -1
_PADDING = ((0, 0, 0), (0, 0), (0,), ())

Code = NDArray[np.uint32]


class Instruction(NamedTuple):
    """CONST gives `value`, WEIGH gives `a + b * value`, and IF gives `b if a else c`."""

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


@dataclass(frozen=True)
class Program:
    inputs: tuple[str, ...]
    states: tuple[str, ...]
    instructions: tuple[Instruction, ...]
    taps: tuple[int, ...]
    # The register behind each line of the agent's listing.
    shown: tuple[int, ...] = ()

    @property
    def width(self) -> int:
        return len(self.inputs) + len(self.states)

    @property
    def stateless(self) -> bool:
        """Whether the state never changes. Ask a pruned program, whose unread state is gone."""
        return self.taps[STATE_TAP:] == tuple(range(len(self.inputs), self.width))

    @cached_property
    def packed(self) -> Programs:
        return pack([self])

    def live_registers(self) -> set[int]:
        """The registers that can affect a bid or the output, now or through the state."""
        live: set[int] = set()
        pending = [tap for tap in self.taps[:STATE_TAP] if tap != ABSENT]
        first_state, width = len(self.inputs), self.width
        while pending:
            register = pending.pop()
            if register not in live:
                live.add(register)
                if register >= width:
                    pending += self.instructions[register - width].operands
                elif register >= first_state:
                    pending.append(self.taps[STATE_TAP + register - first_state])
        return live

    def pruned(self) -> "Program":
        """The same behaviour without dead code, copies or repeats. State that nothing reads stays 0."""
        live, width = self.live_registers(), self.width
        moved = {register: register for register in (ABSENT, *range(width))}
        kept: list[Instruction] = []
        computed: dict[object, int] = {}
        for register, (op, operands, value) in enumerate(self.instructions, width):
            if register in live:
                operands = tuple([moved[operand] for operand in operands])
                key = (op, operands, value.hex())
                if op != COPY and key not in computed:
                    computed[key] = width + len(kept)
                    kept.append(Instruction(op, operands, value))
                moved[register] = operands[0] if op == COPY else computed[key]
        carried = enumerate(self.taps[STATE_TAP:], len(self.inputs))
        taps = [moved[tap] for tap in self.taps[:STATE_TAP]]
        taps += [moved[tap] if state in live else state for state, tap in carried]
        return Program(self.inputs, self.states, tuple(kept), tuple(taps))

    def with_constant(self, register: int, value: float) -> "Program":
        instructions = list(self.instructions)
        instructions[register - self.width] = Instruction(CONST, (), value)
        return replace(self, instructions=tuple(instructions))


class Builder:
    """Collects instructions; each call gives the register that holds its result."""

    def __init__(self, inputs: Sequence[str], states: Sequence[str]) -> None:
        self.inputs, self.states = tuple(inputs), tuple(states)
        self.width = len(inputs) + len(states)
        self.instructions: list[Instruction] = []

    def emit(self, op: int, *operands: int, value: float = 0.0) -> int:
        self.instructions.append(tuple.__new__(Instruction, (op, operands, value)))  # twice as fast as Instruction()
        return self.width + len(self.instructions) - 1

    def constant(self, value: float) -> int:
        return self.emit(CONST, value=float(value))

    def clamp(self, register: int, low: float, high: float) -> int:
        """A NaN becomes `high`."""
        return self.emit(MAX, self.constant(low), self.emit(MIN, self.constant(high), register))

    def finish(self, bids: Sequence[int], output: int, next_state: Sequence[int], shown: Sequence[int]) -> Program:
        taps = (*(bids or [ABSENT] * OUTPUT_TAP), output, *next_state)
        return Program(self.inputs, self.states, tuple(self.instructions), taps, tuple(shown))


def pack(programs: Sequence[Program]) -> Programs:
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
    )


def starts_of(lengths: Sequence[int] | Ints) -> Ints:
    """Where each of several arrays begins when they are joined, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts
