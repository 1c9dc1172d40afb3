"""One step of a program, interpreted in plain Python. It loads no compiler, and the other executors are held to it."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..functions.own import own_function
from ..functions.plain import PLAIN
from ..memories.memory import Item, Store
from .names import names_of
from .program import Program
from .rule_program import CALL, LOOK_UP, NO_RULE, READ, RULE, TAKE, WHEN, WRITE, RuleProgram


def reads_of(program: Program, inputs: Sequence[float], stores: Sequence[Store]) -> list[float]:
    idle = [0.0] * len(program.layout.idle_ends)
    return [*inputs, *idle, *(value for store in stores for value in store.shown())]


def compute_from(program: Program, reads: Sequence[float]) -> list[float]:
    """Every register of one of the papers' programs, from those that its layout reads."""
    registers = list(reads)
    for op, operands, value in program.instructions:
        registers.append(PLAIN[op](value, *[registers[operand] for operand in operands]))
    return registers


class Worked(NamedTuple):
    """One step of a RuleProgram. A register that was skipped is NaN, and that of a write holds the value written.

    `items` has the item behind each reading that found one. `fired` has the rules that got as far as their effect.
    """

    registers: list[float]
    skipped: set[int]
    items: dict[int, Item]
    fired: list[int]


def work_out(
    program: RuleProgram,
    inputs: Sequence[float],
    stores: Sequence[Store],
    step: int = 0,
    planted: Mapping[int, float] | None = None,
) -> Worked:
    """Take one step, which changes the stores. The inputs are as the episode has them.

    To ask what would have been, `planted` has values for some registers in the place of their own.
    """
    layout = program.layout
    worked = Worked(reads_of(program, names_of(layout.lexicon).read_row(inputs), stores), set(), {}, [])
    registers, is_skipping = worked.registers, False
    for register, (op, operands, value) in enumerate(program.instructions, program.width):
        is_skipping = is_skipping and op != RULE
        if is_skipping:
            worked.skipped.add(register)
            registers.append(math.nan)
            continue
        given, rule = [registers[operand] for operand in operands], program.rule_numbers[register - program.width]
        result, item = value, None
        if op == RULE:
            worked.fired.extend([] if rule == NO_RULE else [rule])
        elif op == WHEN:
            result, is_skipping = given[0], given[0] == 0
            if is_skipping:
                worked.fired.remove(rule)
        elif op == CALL:
            result = own_function(program.calls[int(value)])(*given)
        elif op == READ:
            store, shown = stores[int(value)], operands[0] - layout.read_ranges[int(value)].start
            result, item = store.shown()[shown], store.item_behind(shown)
        elif op == LOOK_UP:
            result, item = stores[int(value)].look_up(given[0]), stores[int(value)].item_found(given[0])
        elif op == WRITE:
            stores[int(value)].write(step, rule, *given)
            result = given[-1]
        elif op == TAKE and given == [0]:
            result = 0.0
        elif op == TAKE:
            item = stores[int(value)].item_behind(0)
            result = stores[int(value)].take()
        else:
            result = PLAIN[op](value, *given)
        registers.append(planted.get(register, result) if planted else result)
        if item:
            worked.items[register] = item
    return worked
