"""A program with chosen memories as one Python function, for acting in an environment. It loads no compiler.

It does what a PlainRun does, several times as fast. Its source is made of our own words and of register numbers alone.
"""

from collections.abc import Callable
from typing import Any

from memgp.tasks.environments.base import Actor

from ..memories.whole import SOURCE
from . import program as ops
from .program import ABSENT, Program

_EXPRESSIONS = {
    ops.ADD: "{0} + {1}",
    ops.SUB: "{0} - {1}",
    ops.MUL: "{0} * {1}",
    ops.DIV: "1.0 if {1} == 0 else {0} / {1}",
    ops.IF: "{1} if {0} else {2}",
    ops.AND: "1.0 if {0} and {1} else 0.0",
    ops.OR: "1.0 if {0} or {1} else 0.0",
    ops.NOT: "0.0 if {0} else 1.0",
    ops.LT: "1.0 if {0} < {1} else 0.0",
    ops.EQ: "1.0 if {0} == {1} else 0.0",
    ops.COPY: "{0}",
    ops.MOD: "mod({0}, {1})",
    ops.CLASS: "float(wrapped({0}, {whole}))",
    ops.LOOK_UP: "store{whole}.look_up({0})",
    ops.CONST: "values[{place}]",
}

_HELPERS: dict[str, Any] = {}
exec(f"import math\n{SOURCE}", _HELPERS)


def actors_of(program: Program) -> Callable[[], Actor]:
    """A function that gives an actor with empty memories."""
    names: dict[str, Any] = _HELPERS | {"values": [instruction.value for instruction in program.instructions]}
    exec(_source(program), names)
    return lambda: names["bind"](*(memory.new_store() for memory in program.layout.memories))


def _source(program: Program) -> str:
    layout = program.layout
    body = [f"{_registers(range(len(layout.inputs)))} = row"]
    for number, reads in enumerate(layout.read_ranges):
        if reads:
            body.append(f"{_registers(reads)} = store{number}.shown()")
    for place, (op, operands, value) in enumerate(program.instructions):
        whole = int(value) if op in (ops.CLASS, ops.LOOK_UP) else 0
        expression = _EXPRESSIONS[op].format(*(f"r{operand}" for operand in operands), whole=whole, place=place)
        body.append(f"r{program.width + place} = {expression}")
    for number, places in enumerate(layout.tap_ranges):
        body.append(f"store{number}.update({_registers(program.taps[places.start : places.stop])}, 0, 0.0)")
    body.append(f"return {_registers(program.deciding_taps)}")
    stores = ", ".join(f"store{number}" for number in range(len(layout.memories)))
    return "\n".join([f"def bind({stores}):", " def act(row):", *(f"  {line}" for line in body), " return act"])


def _registers(numbers: range | tuple[int, ...]) -> str:
    return "(" + "".join("0.0, " if number == ABSENT else f"r{number}, " for number in numbers) + ")"
