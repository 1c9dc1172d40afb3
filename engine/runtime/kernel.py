"""The executor, compiled. Nothing here checks its arguments: `execution.py` and the scorers build them."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Floats, Ints

from ..memories.bid_list import BIDS, NO_OP, compiled_act, compiled_show, compiled_winner
from .batch import LOG_ACTION, LOG_ANSWER, LOG_READ, Batch
from .jit import allow_in_kernels, hot_part, jit
from .memo import holds, new_memo, slot_of
from .operations import execute, execute_lanes
from .program import ABSENT, Programs

Marks = NDArray[np.bool_]

LANES = 64

allow_in_kernels(compiled_act, compiled_show, compiled_winner)


@jit
def _longest(starts: Ints) -> int:
    longest = 0
    for index in range(len(starts) - 1):
        longest = max(longest, starts[index + 1] - starts[index])
    return longest


@jit
def evaluate(programs: Programs, rows: Floats, wanted: Ints, actions: Ints, results: Floats) -> None:
    """Run the one program on each row of what it reads, for its action and the `wanted` registers."""
    width, stride = rows.shape[1], min(LANES, len(rows))
    registers = np.zeros((width + len(programs.code), stride))
    flat, has_list = registers.reshape(-1), programs.wiring.present
    for first in range(0, len(rows), LANES):
        lanes = min(LANES, len(rows) - first)
        for lane in range(lanes):
            for column in range(width):
                registers[column, lane] = rows[first + lane, column]
        execute_lanes(programs.code, programs.values, registers, width, lanes)
        for lane in range(lanes):
            actions[first + lane] = compiled_winner(programs.taps, flat, stride, lane) if has_list else NO_OP
            for column in range(len(wanted)):
                register = wanted[column]
                results[first + lane, column] = 0.0 if register == ABSENT else registers[register, lane]


@jit
def score_cases(programs: Programs, cases: Any, wrong: Marks, reached: Ints) -> None:
    """Score stateless programs on each distinct case once.

    With rows in `wrong`, mark every wrong case. Otherwise lower `reached`, which comes filled with the
    episodes' lengths, to each episode's first mistake, and stop when no later case can matter.
    """
    columns, actions, starts, episodes, steps = cases
    width, count = columns.shape
    stride = min(LANES, count)
    registers = np.zeros((width + _longest(programs.code_starts), stride))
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
            execute_lanes(code, values, registers, width, lanes)
            for lane in range(lanes):
                case = first + lane
                if compiled_winner(taps, flat, stride, lane) == actions[case]:
                    continue
                if len(wrong):
                    wrong[index, case] = True
                    continue
                for place in range(starts[case], starts[case + 1]):
                    if steps[place] < reached[index, episodes[place]]:
                        reached[index, episodes[place]], changed = steps[place], True


@hot_part
def _log_step(log: Floats, step: int, action: int, answer: float, registers: Floats, width: int) -> None:
    log[step, LOG_ACTION], log[step, LOG_ANSWER] = action, answer
    for column in range(width):
        log[step, LOG_READ + column] = registers[column]


@hot_part
def _keep_results(results: Floats, slot: np.uint64, taps: Ints, registers: Floats) -> None:
    for column in range(len(taps)):
        results[slot, column] = 0.0 if taps[column] == ABSENT else registers[taps[column]]


@jit
def play(programs: Programs, batch: Batch, reached: Ints, wrong: Marks, log: Floats) -> None:
    """Run each program through each episode, with its list and its states.

    `reached` gets the judged steps before each episode's first mistake. An episode ends there unless
    `wrong` has rows, in which case every mistake is marked. With rows in `log`, steps are recorded.
    """
    inputs, items, wanted_actions, wanted_answers, starts, judges_actions, tolerance, _ = batch
    wiring, own = programs.wiring, inputs.shape[1]
    first_state, deciding = own + wiring.shows_head + wiring.shows_tail, BIDS if wiring.present else 1
    most_states = _longest(programs.tap_starts) - deciding
    registers = np.zeros(first_state + most_states + _longest(programs.code_starts))
    bits, cells = registers.view(np.uint64), np.empty(_longest(starts))
    shift, owners, keys, actions, results = new_memo(len(items), first_state + most_states, most_states)

    for index in range(len(programs.code_starts) - 1):
        begin, end = programs.code_starts[index], programs.code_starts[index + 1]
        code, values = programs.code[begin:end], programs.values[begin:end]
        taps = programs.taps[programs.tap_starts[index] : programs.tap_starts[index + 1]]
        # The output, or in its place the last bid, and then the states.
        kept_taps, width = taps[deciding - 1 :], first_state + len(taps) - deciding
        for episode in range(len(starts) - 1):
            for state in range(first_state, width):
                registers[state] = 0.0
            head, tail, right, flawless = 0, 0, 0, True
            for step in range(starts[episode], starts[episode + 1]):
                for column in range(own):
                    registers[column] = inputs[step, column]
                compiled_show(wiring, cells, head, tail, registers, own)
                slot = slot_of(bits, width, shift)
                if not (holds(keys, slot, bits, width) and owners[slot] == index + 1):
                    execute(code, values, registers, width)
                    owners[slot] = index + 1
                    actions[slot] = compiled_winner(taps, registers, 1, 0) if wiring.present else NO_OP
                    for column in range(width):
                        keys[slot, column] = bits[column]
                    _keep_results(results, slot, kept_taps, registers)

                action, answer = actions[slot], results[slot, 0]
                if wiring.present:
                    head, tail, answer = compiled_act(wiring, cells, head, tail, action, items[step])
                if len(log):
                    _log_step(log, step, action, answer, registers, width)
                for state in range(first_state, width):
                    registers[state] = results[slot, 1 + state - first_state]

                if judges_actions:
                    mistake = action != wanted_actions[step]
                elif math.isnan(wanted_answers[step]):
                    continue
                else:
                    mistake = not abs(answer - wanted_answers[step]) <= tolerance
                if not mistake:
                    right += flawless
                elif len(wrong):
                    wrong[index, step], flawless = True, False
                else:
                    break
            reached[index, episode] = right
