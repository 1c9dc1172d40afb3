"""The executor, compiled. Nothing here checks its arguments: `execution.py` and `scoring.py` build them."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Floats, Ints

from . import program as ops
from .batch import HEAD_SIGN, LOG_ACTION, LOG_ANSWER, LOG_READ, OUTPUT, Batch
from .jit import inline, jit
from .program import ABSENT, OUTPUT_TAP, STATE_TAP, Code, Programs

Marks = NDArray[np.bool_]

PUSH, POP_HEAD, NO_OP, POP_TAIL = range(4)
LANES = 64
MEMO_BITS = 12


@inline
def _apply(op: int, a: float, b: float, c: float, value: float) -> float:
    if op == ops.ADD:
        return a + b
    if op == ops.SUB:
        return a - b
    if op == ops.MUL:
        return a * b
    if op == ops.DIV:
        return 1.0 if b == 0 else a / b
    if op == ops.CONST:
        return value
    if op == ops.WEIGH:
        return a + b * value
    return _apply_rare(op, a, b, c)


@jit
def _apply_rare(op: int, a: float, b: float, c: float) -> float:
    if op == ops.IF:
        return b if a != 0 else c
    if op == ops.AND:
        return 1.0 if a != 0 and b != 0 else 0.0
    if op == ops.OR:
        return 1.0 if a != 0 or b != 0 else 0.0
    if op == ops.NOT:
        return 1.0 if a == 0 else 0.0
    if op == ops.LT:
        return 1.0 if a < b else 0.0
    if op == ops.EQ:
        return 1.0 if a == b else 0.0
    if op == ops.MIN:
        return b if b < a else a
    if op == ops.MAX:
        return b if b > a else a
    if op == ops.SIGMOID:
        z = 5.0 * a
        z = z if z < 60.0 else 60.0
        return 1.0 / (1.0 + math.exp(-z if z > -60.0 else 60.0))
    if op == ops.TANH:
        return math.tanh(a)
    if op == ops.SIN:
        return math.sin(a)
    if op == ops.EXP:
        return math.exp(a)
    if op == ops.LOG:
        return math.log(a)
    if op == ops.ABS:
        return abs(a)
    if op == ops.SQRT:
        return math.sqrt(a)
    return a


@inline
def execute(code: Code, values: Floats, registers: Floats, width: int) -> None:
    """One step of one program."""
    for i in range(len(code)):
        a, b, c = registers[code[i, 1]], registers[code[i, 2]], registers[code[i, 3]]
        registers[np.uint64(width + i)] = _apply(code[i, 0], a, b, c, values[i])


@jit
def _execute_lanes(code: Code, values: Floats, registers: Floats, width: int, lanes: int) -> None:
    """One step on many cases at once. The common ops have their own loops, which vectorise."""
    for i in range(len(code)):
        op, a, b, c, to = code[i, 0], code[i, 1], code[i, 2], code[i, 3], np.uint64(width + i)
        if op == ops.ADD:
            for lane in range(lanes):
                registers[to, lane] = registers[a, lane] + registers[b, lane]
        elif op == ops.SUB:
            for lane in range(lanes):
                registers[to, lane] = registers[a, lane] - registers[b, lane]
        elif op == ops.DIV:
            for lane in range(lanes):
                quotient = registers[a, lane] / registers[b, lane]
                registers[to, lane] = 1.0 if registers[b, lane] == 0 else quotient
        else:
            for lane in range(lanes):
                x, y, z = registers[a, lane], registers[b, lane], registers[c, lane]
                registers[to, lane] = _apply(op, x, y, z, values[i])


@inline
def _winner(taps: Ints, registers: Floats, stride: int, lane: int) -> int:
    """The highest bid; a tie goes to the earliest, and a NaN beats every number."""
    action, best = ABSENT, 0.0
    for role in range(OUTPUT_TAP):
        if taps[role] != ABSENT:
            bid = registers[np.uint64(taps[role] * stride + lane)]
            if action == ABSENT or (best == best and not bid <= best):
                action, best = role, bid
    return NO_OP if action == ABSENT else action


@jit
def evaluate(programs: Programs, rows: Floats, wanted: Ints, actions: Ints, results: Floats) -> None:
    """Run the one program on each row of inputs and state, for its action and the `wanted` registers."""
    width, stride = rows.shape[1], min(LANES, len(rows))
    registers = np.zeros((width + len(programs.code), stride))
    flat = registers.reshape(-1)
    for first in range(0, len(rows), LANES):
        lanes = min(LANES, len(rows) - first)
        for lane in range(lanes):
            for column in range(width):
                registers[column, lane] = rows[first + lane, column]
        _execute_lanes(programs.code, programs.values, registers, width, lanes)
        for lane in range(lanes):
            actions[first + lane] = _winner(programs.taps, flat, stride, lane)
            for column in range(len(wanted)):
                register = wanted[column]
                results[first + lane, column] = math.nan if register == ABSENT else registers[register, lane]


@jit
def score_cases(programs: Programs, cases: Any, wrong: Marks, reached: Ints) -> None:
    """Score stateless programs on each distinct case once.

    With rows in `wrong`, mark every wrong case. Otherwise lower `reached`, which comes filled with the
    episodes' lengths, to each episode's first mistake, and stop when no later case can matter.
    """
    columns, actions, starts, episodes, steps = cases
    width, count = columns.shape
    stride, longest = min(LANES, count), 0
    for index in range(len(programs.code_starts) - 1):
        longest = max(longest, programs.code_starts[index + 1] - programs.code_starts[index])
    registers = np.zeros((width + longest, stride))
    flat = registers.reshape(-1)
    for index in range(len(programs.code_starts) - 1):
        begin, end = programs.code_starts[index], programs.code_starts[index + 1]
        code, values = programs.code[begin:end], programs.values[begin:end]
        taps = programs.taps[programs.tap_starts[index] :]
        changed, furthest = False, 1 << 62
        for first in range(0, count, LANES):
            if changed:
                changed, furthest = False, 0
                for episode in range(reached.shape[1]):
                    furthest = max(furthest, reached[index, episode])
            if furthest <= steps[starts[first]]:
                break
            lanes = min(LANES, count - first)
            for column in range(width):
                for lane in range(lanes):
                    registers[column, lane] = columns[column, first + lane]
            _execute_lanes(code, values, registers, width, lanes)
            for lane in range(lanes):
                case = first + lane
                if _winner(taps, flat, stride, lane) == actions[case]:
                    continue
                if len(wrong):
                    wrong[index, case] = True
                    continue
                for place in range(starts[case], starts[case + 1]):
                    if steps[place] < reached[index, episodes[place]]:
                        reached[index, episodes[place]], changed = steps[place], True


@jit
def play(programs: Programs, batch: Batch, reached: Ints, wrong: Marks, log: Floats) -> None:
    """Run each program through each episode with a real list.

    `reached` gets the judged steps before each episode's first mistake. An episode ends there unless
    `wrong` has rows, in which case every mistake is marked. With rows in `log`, steps are recorded.
    A memo keyed on all that the program reads means that each distinct case is computed once.
    """
    inputs, items, starts = batch.inputs, batch.items, batch.starts
    wanted_actions, wanted_answers = batch.actions, batch.answers
    own = inputs.shape[1]
    first_state = own + batch.reads_head + batch.reads_tail
    count, longest, most_states, longest_episode = len(programs.code_starts) - 1, 0, 0, 0
    for index in range(count):
        longest = max(longest, programs.code_starts[index + 1] - programs.code_starts[index])
        most_states = max(most_states, programs.tap_starts[index + 1] - programs.tap_starts[index] - STATE_TAP)
    for episode in range(len(starts) - 1):
        longest_episode = max(longest_episode, starts[episode + 1] - starts[episode])
    registers = np.zeros(first_state + most_states + longest)
    bits = registers.view(np.uint64)
    memory = np.empty(longest_episode)
    memo_bits = MEMO_BITS if len(items) > 2000 else MEMO_BITS - 3
    memo_owner = np.zeros(1 << memo_bits, np.int32)
    memo_action = np.empty(1 << memo_bits, np.int32)
    memo_key = np.empty((1 << memo_bits, first_state + most_states), np.uint64)
    memo_result = np.empty((1 << memo_bits, 1 + most_states))

    for index in range(count):
        begin, end = programs.code_starts[index], programs.code_starts[index + 1]
        code, values = programs.code[begin:end], programs.values[begin:end]
        taps = programs.taps[programs.tap_starts[index] : programs.tap_starts[index + 1]]
        states = len(taps) - STATE_TAP
        width = first_state + states
        for episode in range(len(starts) - 1):
            for state in range(states):
                registers[first_state + state] = 0.0
            head, tail, right, flawless = 0, 0, 0, True
            for step in range(starts[episode], starts[episode + 1]):
                for column in range(own):
                    registers[column] = inputs[step, column]
                if batch.reads_head:
                    registers[own] = memory[head] if head < tail else 0.0
                if batch.reads_tail:
                    registers[first_state - 1] = memory[tail - 1] if head < tail else 0.0

                digest = np.uint64(0)
                for column in range(width):
                    digest = (digest ^ bits[column] ^ (digest >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
                slot = digest >> np.uint64(64 - memo_bits)
                known = memo_owner[slot] == index + 1
                for column in range(width):
                    known &= memo_key[slot, column] == bits[column]
                if not known:
                    execute(code, values, registers, width)
                    memo_owner[slot], memo_action[slot] = index + 1, _winner(taps, registers, 1, 0)
                    for column in range(width):
                        memo_key[slot, column] = bits[column]
                    for result in range(1 + states):
                        tap = taps[OUTPUT_TAP + result]
                        memo_result[slot, result] = math.nan if tap == ABSENT else registers[tap]

                action, answer = memo_action[slot], math.nan
                if action == PUSH:
                    memory[tail] = items[step]
                    tail += 1
                elif action == POP_HEAD and head < tail:
                    answer = memory[head]
                    head += 1
                elif action == POP_TAIL and head < tail:
                    tail -= 1
                    answer = memory[tail]
                if batch.answer == HEAD_SIGN:
                    answer = -1.0 if head < tail and memory[head] < 0 else 1.0
                elif batch.answer == OUTPUT:
                    answer = memo_result[slot, 0]

                if len(log):
                    log[step, LOG_ACTION], log[step, LOG_ANSWER] = action, answer
                    for column in range(width):
                        log[step, LOG_READ + column] = registers[column]
                for state in range(states):
                    registers[first_state + state] = memo_result[slot, 1 + state]

                if batch.judges_actions:
                    mistake = action != wanted_actions[step]
                elif math.isnan(wanted_answers[step]):
                    continue
                else:
                    mistake = not abs(answer - wanted_answers[step]) <= batch.tolerance
                if not mistake:
                    right += flawless
                elif len(wrong):
                    wrong[index, step], flawless = True, False
                else:
                    break
            reached[index, episode] = right
