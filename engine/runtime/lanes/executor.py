"""The kernel that plays programs through a block of episodes. Nothing here checks its arguments."""

from typing import Any

import numpy as np

from memgp.tasks.episode import Floats

from ..jit import bare, hot_part
from ..rule_program import CALL, READ, RULE, TAKE, WHEN
from .bits import ONE, lowest_bit
from .calls import call_at
from .forms import ASKED, LANES, LOAD, NO_ROW, STORE, Block, Records, Results, Wired, Workspace
from .operating import compute, operate

NONE = np.uint64(0)


@hot_part
def _true_lanes(rows: Floats, row: int) -> np.uint64:
    lanes = NONE
    for lane in range(LANES):
        lanes |= np.uint64(rows[row, lane] != 0) << np.uint64(lane)
    return lanes


@hot_part
def _begin(extent: Any, first_values: Floats, workspace: Workspace) -> None:
    for row in range(extent.rows):
        value = first_values[row]
        for lane in range(LANES):
            workspace.rows[row, lane] = value
    for number in range(extent.containers):
        state = workspace.states[number]
        state.epoch += 1
        for lane in range(LANES):
            state.heads[lane] = state.sizes[lane] = 0


@hot_part
def _step(code: Records, count: int, containers: Records, block: Block, step: int, workspace: Workspace) -> None:
    rows, states, cells, slots = workspace
    active, at = block.running[step], 0
    while at < count:
        instruction = code[np.uint64(at)]
        op, to, a, b = instruction.op, instruction.to, instruction.a, instruction.b
        at += 1
        if op < RULE:
            compute(op, rows, to, a, b, instruction.c, instruction.value)
        elif op == RULE:
            guard = instruction.guard
            active = NONE if guard else block.running[step]
            while guard:
                active |= block.tokens[step, a, lowest_bit(guard)]
                guard &= guard - ONE
            at = at if active else instruction.skip_to
        elif op == WHEN:
            active &= _true_lanes(rows, a)
            at = at if active else instruction.skip_to
        elif op == STORE:
            for lane in range(LANES):
                new, old = rows[a, lane], rows[to, lane]
                rows[to, lane] = new if active & (ONE << np.uint64(lane)) else old
        elif op == LOAD:
            for lane in range(block.inputs.shape[2] if to != block.reward_row else 0):
                rows[to, lane] = block.inputs[step, a, lane]
        elif op == ASKED:
            at = at if block.asked[step] else count
        elif op == CALL:
            for lane in range(LANES):
                if active & (ONE << np.uint64(lane)):
                    rows[to, lane] = call_at(
                        instruction.memory, rows[a, lane], rows[b, lane], rows[instruction.c, lane]
                    )
        elif op > READ:
            lanes = active & _true_lanes(rows, a) if op == TAKE and a != NO_ROW else active
            container, state = containers[instruction.memory], states[instruction.memory]
            operate(container.kind, op, container, state, cells, slots, rows, to, a, b, lanes)


@hot_part
def _wrong_lanes(block: Block, step: int, rows: Floats, first_output: int) -> Any:
    wrong = NONE
    for output in range(block.answers.shape[1]):
        for lane in range(block.answers.shape[2]):
            given, wanted = rows[first_output + output, lane], block.answers[step, output, lane]
            is_wrong = (wanted == wanted) & (not abs(given - wanted) <= block.tolerance)
            wrong |= np.uint64(is_wrong) << np.uint64(lane)
    return wrong & block.asked[step]


@hot_part
def _feed_rewards(block: Block, step: int, rows: Floats, output: int) -> None:
    """An episode's first step reads 0."""
    for lane in range(block.rewards.shape[1]):
        goes_on = step > 0 and not block.begins[step] and block.running[step - 1] >> np.uint64(lane) & ONE
        rows[block.reward_row, lane] = block.rewards[step - 1, lane, np.uint64(rows[output, lane])] if goes_on else 0.0


@bare
def play(wired: Wired, first: int, stop: int, block: Block, workspace: Workspace, results: Results) -> None:
    """Play the programs from `first` up to `stop`. The rows of `wired` begin with the first."""
    for program in range(first, stop):
        place, case = program - first, 0
        extent, code, containers = wired.extents[place], wired.code[place], wired.containers[place]
        for step in range(len(block.running)):
            if block.begins[step]:
                _begin(extent, wired.first_values[place], workspace)
            _feed_rewards(block, step, workspace.rows, extent.output)
            _step(code, extent.instructions, containers, block, step, workspace)
            asked = block.asked[step]
            results.wrong[step, program] = _wrong_lanes(block, step, workspace.rows, extent.output) if asked else NONE
            while asked and len(results.watched):
                for column in range(len(results.watched)):
                    results.seen[program, case, column] = workspace.rows[results.watched[column], lowest_bit(asked)]
                asked &= asked - ONE
                case += 1
