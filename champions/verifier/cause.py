"""Why a step went wrong, in words."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from memgp.engine import Trace
from memgp.engine.functions.builtin import WRAP
from memgp.engine.functions.numbers import LARGEST, is_name
from memgp.engine.runtime.agent import number
from memgp.engine.runtime.names import names_of
from memgp.engine.runtime.program import Instruction, Program
from memgp.engine.runtime.rule_program import LOOK_UP, READ, READINGS
from memgp.tasks.episode import Floats
from memgp.tasks.teacher import ACTIONS

from .what_if import an_item_would_mend, capacity_is_to_blame

# A state that takes this many values is running away, not switching between phases.
_MANY_VALUES = 8


class Cause(NamedTuple):
    """`kind` is overflow, decay, drift, NaN bid, lost tie, wrong bid, full memory, empty memory or wrong answer."""

    kind: str
    text: str


def cause_at(trace: Trace, step: int) -> Cause:
    if trace.layout.chosen:
        return _with_chosen_memories(trace, step)
    direct = _wrong_action(trace, step) if trace.task.judges_actions else _wrong_answer(trace, step)
    program = trace.program
    live = program.live_registers()
    for register, name in enumerate(program.states, len(program.inputs)):
        label = "the state" if name == "state" else name
        if register in live and (runaway := _runaway(trace.read[: step + 1, register], label)):
            return Cause(runaway.kind, f"{runaway.text}, and {direct.text}")
    return direct


def _with_chosen_memories(trace: Trace, step: int) -> Cause:
    """The wrong answer, after the first thing amiss in the memories that can have caused it."""
    task, answer, wanted = trace.task, float(trace.answers[step]), float(trace.episode.answers[step])
    if np.isfinite(answer) and task.show_item(answer) != task.show_item(wanted):
        direct = f"the answer was {task.show_item(answer)}, not {task.show_item(wanted)}"
    else:
        direct = _wrong_answer(trace, step).text
    for kind, text in chain(_overflows(trace, step), _lost_items(trace, step), _nothing_found(trace, step)):
        return Cause(kind, f"{text}, and {direct}")
    return Cause("wrong answer", direct)


def _overflows(trace: Trace, step: int) -> Iterator[Cause]:
    program, registers = trace.program, trace.registers(step)
    live = program.live_registers()
    names = {register: name for register, name in enumerate(program.states, len(program.inputs)) if register in live}
    for register, (op, operands, _) in enumerate(program.instructions, program.width):
        if op == WRAP and register in program.deciding_taps:
            names[operands[0]] = "the output"
    for register, name in names.items():
        if not abs(value := registers[register]) <= LARGEST and not is_name(value):
            yield Cause("overflow", f"{name} reached {number(value)}, past the 1e15 up to which numbers count as whole")


def _lost_items(trace: Trace, step: int) -> Iterator[Cause]:
    read = {int(instruction.value) for _, instruction in _live_readings(trace.program)}
    for index, history in enumerate(trace.histories):
        losses = history.course.losses if index in read and not history.memory.single else []
        if losses and losses[0].step <= step and capacity_is_to_blame(trace, step, index):
            yield Cause(
                "full memory", f"{history.memory.name} was full and lost an item at step {losses[0].step + 1:,}"
            )


def _nothing_found(trace: Trace, step: int) -> Iterator[Cause]:
    """Readings that found nothing are tried together if they are of one memory, and for one cue."""
    worked, layout = trace.worked(step), trace.layout
    empty: dict[str, list[int]] = defaultdict(list)
    sizes: dict[str, list[int]] = defaultdict(list)
    for register, (op, operands, value) in _live_readings(trace.program):
        memory = layout.memories[int(value)]
        if memory.single or register in worked.skipped or register in worked.items:
            continue
        if op == LOOK_UP:
            cue = worked.registers[operands[0]]
            empty[f"{memory.name} had nothing for {names_of(layout.lexicon).name_of(cue) or number(cue, 10)}"].append(
                register
            )
        elif op == READ and operands[0] != layout.read_ranges[int(value)].start:
            sizes[f"{memory.name} was empty"] += [register] if worked.registers[register] == 0 else []
        elif op == READ or all(worked.registers[is_taken] for is_taken in operands):
            empty[f"{memory.name} was empty"].append(register)
    for text, registers in empty.items():
        if an_item_would_mend(trace, step, registers, sizes[text]):
            yield Cause("empty memory", text)


def _live_readings(program: Program) -> list[tuple[int, Instruction]]:
    live, numbered = program.live_registers(), enumerate(program.instructions, program.width)
    return [(register, each) for register, each in numbered if each.op in READINGS and register in live]


def _wrong_action(trace: Trace, step: int) -> Cause:
    did, wanted = int(trace.actions[step]), int(trace.episode.actions[step])
    bids, winner, loser = trace.bids(step), ACTIONS[did], ACTIONS[wanted]
    winning, losing = bids[did], bids[wanted]
    if losing is None or winning is None:
        return Cause("wrong bid", f"the agent has no bid for {loser}, so it did {winner}")
    if np.isnan(winning):
        return Cause("NaN bid", f"{winner} bid NaN, which beats every number, where {loser} was wanted")
    if winning == losing:
        return Cause("lost tie", f"{loser} lost a tie at {number(losing)} to {winner}, which comes earlier")
    digits = 4 if number(winning) != number(losing) else 17
    return Cause("wrong bid", f"{winner} outbid {loser}, {number(winning, digits)} to {number(losing, digits)}")


def _wrong_answer(trace: Trace, step: int) -> Cause:
    task, answer, wanted = trace.task, float(trace.answers[step]), float(trace.episode.answers[step])
    if not trace.layout.bid_list:
        digits = 4 if number(answer) != number(wanted) else 17
        return Cause("wrong answer", f"the output was {number(answer, digits)}, not {number(wanted)}")
    action = ACTIONS[trace.actions[step]]
    if not np.isnan(answer):
        return Cause("wrong answer", f"{action} gave the answer {task.show_item(answer)}, not {task.show_item(wanted)}")
    if action.startswith("pop"):
        return Cause("wrong answer", f"{action} found the list empty, where {task.show_item(wanted)} was wanted")
    kind, text = _wrong_action(trace, step)
    return Cause(kind, f"no answer came: {text}")


def _runaway(history: Floats, label: str) -> Cause | None:
    sizes = np.abs(history)
    if not np.isfinite(sizes[-1]):
        first = int(np.argmin(np.isfinite(sizes)))
        return Cause("overflow", f"{label} overflowed to {history[first]} at step {first}")
    changed = np.append(True, history[1:] != history[:-1])
    changes = history[changed]
    if len(np.unique(changes)) < _MANY_VALUES:
        return None
    if np.nanmax(sizes) > 1e30:
        return Cause(
            "overflow", f"{label} grew to {number(history[np.nanargmax(sizes)])}, where its arithmetic overflows"
        )
    if sizes[sizes > 0].min() < 1e-12 and sizes[-1] < 1e-12:
        return Cause("decay", f"{label} decayed to {number(history[-1])}")
    restless = label == "the state" and len(changes) > len(history) / 3
    if restless or _moves_one_way(np.abs(changes[-_MANY_VALUES:])):
        return Cause("drift", f"{label} drifted to {number(history[-1])}")
    return None


def _moves_one_way(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps > 0).all() or (steps < 0).all())
