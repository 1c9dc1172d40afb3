"""One RuleProgram through a batch of episodes, in the lanes executor."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Floats

from ...functions.builtin import CONST, COPY
from ...functions.own import own_function
from ...memories import KIND_NUMBERS
from ...memories.bid_list import NO_OP
from ..batch import LOG_ACTION, LOG_ANSWER, LOG_READ, Batch
from ..names import names_of
from ..program import ABSENT
from ..rule_program import CALL, LOOK_UP, READ, RULE, TAKE, WHEN, WRITE, RuleProgram
from .blocks import Steps, block_of
from .calls import address_of, raise_if_one_did
from .executor import play
from .forms import CONTAINER, EXTENT, INSTRUCTION, LOAD, NO_ROW, STORE, Results, Wired, new_workspace


def wrong_steps(program: RuleProgram, batch: Batch, log: Floats) -> NDArray[np.bool_]:
    """Every step at which the program is wrong. If the log has rows, they get what it read and its roles' values."""
    layout, count = program.layout, len(batch.answers)
    answers = np.column_stack([batch.answers, batch.further_answers])
    is_case = np.full(count, True) if len(log) else (~np.isnan(answers)).sum(axis=1) > 0
    inputs = names_of(layout.lexicon).read_rows(np.asarray(batch.inputs, float))
    steps = Steps(inputs, answers, is_case, np.zeros((count, 0), np.int8), batch.starts, batch.tolerance)
    block = block_of(steps, np.arange(len(batch.starts) - 1))

    wired, zero_row = _wired(program), program.width + len(program.instructions)
    most_items = _most_items(program, int(np.diff(batch.starts).max()))
    rows = zero_row + 1 + len(layout.outputs)
    workspace = new_workspace(rows, wired.containers.shape[1], most_items, block.inputs.shape[2])
    shown = range(len(layout.inputs), program.width)
    watched = [*shown, *(zero_row if tap == ABSENT else tap for tap in program.taps)] if len(log) else []
    seen = np.empty((1, len(block.cases), len(watched)))
    results = Results(np.empty((len(block.running), 1), np.uint64), np.array(watched, np.int64), seen)
    play(wired, 0, 1, block, workspace, results)
    raise_if_one_did()

    cases, wrong = block.cases, np.zeros(count, bool)
    wrong[cases["row"]] = (results.wrong[cases["step"], 0] >> cases["lane"]) & np.uint64(1)
    if len(log):
        _fill_log(program, batch, seen[0][np.argsort(cases["row"])], log)
    return wrong


def _fill_log(program: RuleProgram, batch: Batch, seen: Floats, log: Floats) -> None:
    """What the memories show after a step is what the next one reads."""
    first_shown, first_role = LOG_READ + len(program.layout.inputs), LOG_READ + program.width
    shown, roles = np.hsplit(seen, [first_role - first_shown])
    log[:, LOG_ACTION], log[:, LOG_ANSWER] = NO_OP, roles[:, 0]
    log[:, LOG_READ:first_shown], log[:, first_role:] = batch.inputs, roles
    log[1:, first_shown:first_role] = shown[:-1]
    log[batch.starts[:-1], first_shown:first_role] = _first_shown(program)


def _first_shown(program: RuleProgram) -> list[float]:
    return [value for memory in program.memories for value in memory.new_store().shown()]


def _most_items(program: RuleProgram, steps: int) -> int:
    writes = Counter(int(value) for op, _, value in program.instructions if op == WRITE)
    containers = [(number, memory) for number, memory in enumerate(program.memories) if not memory.single]
    return max([1, *(min(memory.limit, steps * writes[number]) for number, memory in containers)])


def _wired(program: RuleProgram) -> Wired:
    """A register is the row of its number. After those come a row of zeros, and a copy of each output."""
    layout, first_output = program.layout, program.width + len(program.instructions) + 1
    numbers = [number for number, memory in enumerate(program.memories) if not memory.single]
    containers = [
        (KIND_NUMBERS[program.memories[number].kind], layout.read_ranges[number].start, program.memories[number].limit)
        for number in numbers
    ]
    read = {operand for instruction in program.instructions for operand in instruction.operands} | {*program.taps}
    code = [_instruction(LOAD, column, column) for column in range(len(layout.inputs)) if column in read]
    waiting: list[dict[str, float]] = []
    for register, (op, operands, value) in enumerate(program.instructions, program.width):
        if op == RULE:
            for guard in waiting:
                guard["skip_to"] = len(code)
            waiting = []
        code.append(_translated(program, numbers, register, op, operands, value))
        if op in (RULE, WHEN):
            waiting.append(code[-1])
    for guard in waiting:
        guard["skip_to"] = len(code)
    for row, tap in enumerate(program.deciding_taps, first_output):
        code.append(_instruction(CONST, row) if tap == ABSENT else _instruction(COPY, row, tap))

    first_values = [0.0] * len(layout.inputs) + _first_shown(program)
    fields = INSTRUCTION.names or ()
    return Wired(
        np.array([(len(code), len(containers), len(first_values), first_output)], EXTENT),
        np.array([[tuple(instruction.get(field, 0) for field in fields) for instruction in code]], INSTRUCTION),
        np.array(containers, CONTAINER).reshape(1, -1),
        np.array([first_values]),
    )


def _translated(
    program: RuleProgram, containers: list[int], register: int, op: int, operands: tuple[int, ...], value: float
) -> dict[str, float]:
    if op == READ:
        return _instruction(COPY, register, *operands)
    if op == CALL:
        return _instruction(op, register, *operands) | {"memory": address_of(own_function(program.calls[int(value)]))}
    if op == WRITE and int(value) not in containers:
        return _instruction(STORE, program.layout.read_ranges[int(value)].start, *operands)
    if op in (LOOK_UP, WRITE, TAKE):
        return _instruction(op, register, *(operands or [NO_ROW])) | {"memory": containers.index(int(value))}
    return _instruction(op, register, *operands) | {"value": value}


def _instruction(op: int, to: int, *operands: int) -> dict[str, float]:
    return {"op": op, "to": to, **dict(zip("abc", operands, strict=False))}
