"""What a step took from the memories to compute some of its roles."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memgp.engine import Trace
from memgp.engine.memories.memory import Item
from memgp.engine.runtime.agent import number
from memgp.engine.runtime.equation import used_registers
from memgp.engine.runtime.rule_program import LOOK_UP


class Reading(NamedTuple):
    """`memory` is its number in the layout. There is no `item` behind a size, nor where nothing was found."""

    memory: int
    name: str
    register: int
    value: float
    item: Item | None
    # What was looked up, if this is a look-up.
    cue: float | None = None

    def __str__(self) -> str:
        return f"{self.name} = {number(self.value)}"


def readings(trace: Trace, step: int, registers: Sequence[float], places: Iterable[int]) -> list[Reading]:
    """Those that the roles at these places used, each once."""
    program, layout = trace.program, trace.layout
    used = {register for place in places for register in used_registers(program, registers, program.taps[place])}
    found: dict[tuple[int, str], Reading] = {}
    for memory, shows in enumerate(layout.read_ranges):
        for register in filter(used.__contains__, shows):
            name = layout.reads[register]
            item = trace.histories[memory].after(step - 1).item_behind(register - shows[0])
            found[memory, name] = Reading(memory, name, register, registers[register], item)
    for register in sorted(used):
        if register >= program.width and (call := program.instructions[register - program.width]).op == LOOK_UP:
            memory, cue = int(call.value), registers[call.operands[0]]
            name = f"{layout.memories[memory].name}.{layout.memories[memory].function}({number(cue, 10)})"
            item = trace.histories[memory].after(step - 1).item_found(cue)
            found[memory, name] = Reading(memory, name, register, registers[register], item, cue)
    return list(found.values())
