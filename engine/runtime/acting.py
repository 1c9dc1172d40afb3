"""Running a program step by step in plain Python: for a policy, a trace, a proof or a live environment.

A RuleProgram becomes one Python function, several times as fast as `plain.work_out`. Its source is made of our own
words and of register numbers alone.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from memgp.tasks.environments.base import Actor

from ..functions.builtin import FUNCTIONS, HELPERS
from ..functions.own import own_function
from ..memories.memory import RoleValues, Store
from .names import names_of
from .plain import compute_from, reads_of
from .program import ABSENT, Program
from .rule_program import CALL, LOOK_UP, READ, RULE, TAKE, WHEN, WRITE, RuleProgram

# From a step's inputs, the stores, the step's number and its item, to the value of each role.
Stepper = Callable[[Sequence[float], Sequence[Store], int, float], RoleValues]


class PlainRun:
    """A program on its way through one episode."""

    def __init__(self, program: Program) -> None:
        self.program, self._stepper = program, stepper_of(program)
        self.stores = [memory.new_store() for memory in program.layout.memories]
        self.steps = 0

    def step(self, inputs: Sequence[float], offered: float = 0.0) -> RoleValues:
        """Take a step, which changes the stores. Gives the roles' values."""
        self.steps += 1
        return self._stepper(inputs, self.stores, self.steps - 1, offered)


def actors_of(program: Program) -> Callable[[], Actor]:
    """A function that gives an actor with empty memories."""
    stepper, outputs = stepper_of(program), len(program.layout.outputs)

    def new_actor() -> Any:
        stores = [memory.new_store() for memory in program.layout.memories]
        return lambda row: stepper(row, stores, 0, 0.0)[:outputs]

    return new_actor


def stepper_of(program: Program) -> Stepper:
    return _stepper_of_rules(program) if isinstance(program, RuleProgram) else _stepper_of_roles(program)


def _stepper_of_roles(program: Program) -> Stepper:
    def step(inputs: Sequence[float], stores: Sequence[Store], now: int, offered: float) -> RoleValues:
        registers = compute_from(program, reads_of(program, inputs, stores))
        values = [None if tap == ABSENT else registers[tap] for tap in program.taps]
        for store, places in zip(stores, program.layout.tap_ranges, strict=True):
            store.update(values[places.start : places.stop], now, offered)
        return values

    return step


def _stepper_of_rules(program: RuleProgram) -> Stepper:
    names: dict[str, Any] = HELPERS | {
        "values": [instruction.value for instruction in program.instructions],
        "calls": [own_function(name) for name in program.calls],
        "read_row": names_of(program.layout.lexicon).read_row,
    }
    exec(_compiled(_source(program)), names)
    stepper: Stepper = names["step"]
    return stepper


@lru_cache(maxsize=256)
def _compiled(source: str) -> Any:
    return compile(source, "<program>", "exec")


def _source(program: RuleProgram) -> str:
    inputs = len(program.layout.inputs)
    lines = ["def step(inputs, stores, now, offered):", " row = read_row(inputs)"]
    used = {register for instruction in program.instructions for register in instruction.operands} | {*program.taps}
    lines += [f" r{column} = row[{column}]" for column in range(inputs) if column in used]
    lines += [f" r{tap} = 0.0" for tap in program.taps if tap >= program.width]  # for one in a rule that is skipped
    depth = 1
    for place, (op, operands, _) in enumerate(program.instructions):
        if op == RULE:
            depth = 1
        elif op == WHEN:
            lines += [f"{' ' * depth}if r{operands[0]} != 0:", f"{' ' * depth} pass"]
            depth += 1
        else:
            lines.append(f"{' ' * depth}r{program.width + place} = {_expression(program, place)}")
    roles = "".join("None, " if tap == ABSENT else f"r{tap}, " for tap in program.taps)
    return "\n".join([*lines, f" return ({roles})"])


def _expression(program: RuleProgram, place: int) -> str:
    op, operands, value = program.instructions[place]
    given = [f"r{operand}" for operand in operands]
    if op < RULE:
        return FUNCTIONS[op].python.format(*given, value=f"values[{place}]")
    if op == CALL:
        return f"calls[{int(value)}]({', '.join(given)})"
    store = f"stores[{int(value)}]"
    if op == READ:
        return f"{store}.shown()[{operands[0] - program.layout.read_ranges[int(value)].start}]"
    if op == LOOK_UP:
        return f"{store}.look_up({given[0]})"
    if op == WRITE:
        return f"{store}.write(now, {program.rule_numbers[place]}, {', '.join(given)})"
    assert op == TAKE
    return f"{store}.take() if {given[0]} != 0 else 0.0" if given else f"{store}.take()"
