"""What a step took from the memories."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from memgp.engine import Trace
from memgp.engine.memories import Choosable
from memgp.engine.memories.memory import Item
from memgp.engine.runtime.agent import number
from memgp.engine.runtime.names import names_of
from memgp.engine.runtime.rule_program import LOOK_UP, READ, READINGS, RuleProgram


class Reading(NamedTuple):
    """`memory` is its number in the layout. There is no `item` behind a size, nor where nothing was found."""

    memory: int
    name: str
    # The program's registers that took this value, and the one in which the memory shows it, unless it is a look-up.
    registers: tuple[int, ...]
    shown_in: int | None
    value: float
    value_text: str
    item: Item | None
    # What was looked up, if this is a look-up.
    cue: float | None = None

    def __str__(self) -> str:
        return f"{self.name} = {self.value_text}"


def shown_value(trace: Trace, value: float, digits: int = 4) -> str:
    """A value that a program holds: a name in quotes, or else a number."""
    name = names_of(trace.layout.lexicon).name_of(value)
    return number(value, digits) if name is None else repr(name)


def readings_of_roles(trace: Trace, step: int, used: set[int]) -> list[Reading]:
    """Those among the used registers of one of the papers' programs, which reads all before the step."""
    found, values = [], trace.read[step].tolist()
    for memory, shows in enumerate(trace.layout.read_ranges):
        for register in filter(used.__contains__, shows):
            item = trace.histories[memory].after(step - 1).item_behind(register - shows[0])
            name, value = trace.layout.reads[register], values[register]
            found.append(Reading(memory, name, (register,), register, value, number(value), item))
    return found


def readings_of_rules(
    trace: Trace, step: int, used: Iterable[int], look_up_name: Callable[[Choosable, str], str]
) -> list[Reading]:
    """Those among the used registers of a RuleProgram, in the order in which they were taken, and each once."""
    program, worked = trace.program, trace.worked(step)
    assert isinstance(program, RuleProgram)
    found: dict[object, Reading] = {}
    for register in sorted(register for register in used if register >= program.width):
        op, operands, memory_number = program.instructions[register - program.width]
        if op not in READINGS or register in worked.skipped:
            continue
        index, value, item = int(memory_number), worked.registers[register], worked.items.get(register)
        memory, cue, shown_in = program.memories[index], None, None
        if op == LOOK_UP:
            cue = worked.registers[operands[0]]
            name = look_up_name(memory, shown_value(trace, cue, 10))
        elif op == READ:
            name, shown_in = trace.layout.reads[operands[0]], operands[0]
        else:
            name, shown_in = f"{memory.name}.{memory.takes}()", trace.layout.read_ranges[index].start
        identity = name, item.origin if item else repr(value)
        registers = (*found[identity].registers, register) if identity in found else (register,)
        found[identity] = Reading(index, name, registers, shown_in, value, shown_value(trace, value), item, cue)
    return list(found.values())
