"""The program of an agent that chose its memories: instructions in order, some of which read or change a memory.

RULE begins a rule, and WHEN skips to the next RULE unless its operand is true. A register that a rule computes is used
in that rule alone. The registers in which the memories show themselves follow each change at once, so READ copies one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, cast

from ..functions.builtin import COPY, WRAP
from ..memories import Choosable
from .program import ABSENT, Builder, Instruction, Program

# The value of RULE is the rule's number, and that of CALL is a place in the program's `calls`.
RULE, WHEN, CALL = range(100, 103)
# The value of these is a memory's number. TAKE may have an operand, and then takes only if that is true.
READ, LOOK_UP, WRITE, TAKE = range(103, 107)
READINGS, EFFECTS = (READ, LOOK_UP, TAKE), (WRITE, TAKE)
# The number of a RULE that only ends the one before it.
NO_RULE = -1


@dataclass(frozen=True)
class RuleProgram(Program):
    # The names of the user's functions that it calls.
    calls: tuple[str, ...] = ()
    # For each rule, the register of each of its nodes, in the order of `Rule.nodes`.
    node_registers: tuple[tuple[int, ...], ...] = ()

    @property
    def memories(self) -> tuple[Choosable, ...]:
        return cast(tuple[Choosable, ...], self.layout.memories)

    @cached_property
    def packed(self) -> Self:
        return self

    @property
    def stateless(self) -> bool:
        return not any(instruction.op in EFFECTS for instruction in self.instructions)

    @cached_property
    def rule_numbers(self) -> tuple[int, ...]:
        """For each instruction, the rule that it is part of, or NO_RULE."""
        numbers, rule = [], NO_RULE
        for op, _, value in self.instructions:
            rule = int(value) if op == RULE else rule
            numbers.append(rule)
        return tuple(numbers)

    @cached_property
    def rule_tests(self) -> dict[int, tuple[int, ...]]:
        """For each rule, the registers that must be true for it to fire: its guard's, and then its condition's."""
        tests: dict[int, tuple[int, ...]] = dict.fromkeys(self.rule_numbers, ())
        for (op, operands, _), rule in zip(self.instructions, self.rule_numbers, strict=True):
            tests[rule] += operands if op == WHEN else ()
        return tests

    def live_registers(self) -> set[int]:
        """Those that can affect an output, now or through a memory. An effect and its guards count as registers too."""
        live: set[int] = set()
        live_memories: set[int] = set()
        pending = list(self.deciding_taps)
        effects, guards = self._effects_and_guards()
        while pending:
            register = pending.pop()
            if register in live or register == ABSENT:
                continue
            live.add(register)
            if register < self.width:
                continue
            op, operands, value = self.instructions[register - self.width]
            pending += [*operands, *guards[register]]
            if op in READINGS and int(value) not in live_memories:
                live_memories.add(int(value))
                pending += effects[int(value)]
        return live

    def _effects_and_guards(self) -> tuple[list[list[int]], dict[int, tuple[int, ...]]]:
        """The registers of each memory's effects; and for each register, those of the RULE and the WHENs before it."""
        effects: list[list[int]] = [[] for _ in self.memories]
        guards: dict[int, tuple[int, ...]] = {}
        standing: tuple[int, ...] = ()
        for register, (op, _, value) in enumerate(self.instructions, self.width):
            guards[register] = () if op == RULE else standing
            if op in (RULE, WHEN):
                standing = (*guards[register], register)
            elif op in EFFECTS:
                effects[int(value)].append(register)
        return effects, guards

    def pruned(self) -> Self:
        """The same outputs without dead code or copies. A memory that nothing reads stays as it starts."""
        live = self.live_registers()
        moved = {register: register for register in range(self.width)}
        kept: list[Instruction] = []
        for register, (op, operands, value) in enumerate(self.instructions, self.width):
            if register not in live:
                continue
            operands = tuple([moved[operand] for operand in operands])
            if op == COPY:
                moved[register] = operands[0]
            else:
                moved[register] = self.width + len(kept)
                kept.append(Instruction(op, operands, value))
        taps = tuple([moved.get(tap, ABSENT) for tap in self.taps])
        return replace(self, instructions=tuple(kept), taps=taps, shown=(), node_registers=())


class RuleBuilder(Builder):
    """A memory is given by its number."""

    def begin_rule(self, number: int) -> None:
        self.emit(RULE, value=float(number))

    def read(self, memory: int, shown: int = 0) -> int:
        return self.emit(READ, self.layout.read_ranges[memory][shown], value=float(memory))

    def write(self, memory: int, *operands: int) -> int:
        """The last operand is the value, which the memory's modulus wraps."""
        *key, value = operands
        if modulus := cast(Choosable, self.layout.memories[memory]).modulus:
            value = self.emit(WRAP, value, value=float(modulus))
        return self.emit(WRITE, *key, value, value=float(memory))

    def finish(self, taps: Sequence[int], shown: Sequence[int]) -> RuleProgram:
        return RuleProgram(self.layout, tuple(self.instructions), tuple(taps), tuple(shown))
