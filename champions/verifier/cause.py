"""Why a step went wrong, in words."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from memgp.engine import Trace
from memgp.engine.functions.builtin import WRAP
from memgp.engine.functions.numbers import LARGEST
from memgp.engine.memories.choosable import MAX_ITEMS
from memgp.engine.memories.queue import QueueMemory as Pile
from memgp.engine.runtime.agent import number
from memgp.engine.runtime.rule_program import LOOK_UP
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
    names |= {operands[0]: "the output" for op, operands, _ in program.instructions if op == WRAP}
    for register, name in names.items():
        if not abs(value := registers[register]) <= LARGEST:
            yield Cause("overflow", f"{name} reached {number(value)}, past the 1e15 up to which numbers count as whole")


def _lost_items(trace: Trace, step: int) -> Iterator[Cause]:
    layout, live = trace.layout, trace.program.live_registers()
    for index, (reads, places) in enumerate(zip(layout.read_ranges, layout.tap_ranges, strict=True)):
        memory = layout.memories[index]
        if isinstance(memory, Pile) and not live.isdisjoint(reads):
            _, pushes, pops = trace.role_values[:step, places.start : places.stop].T
            is_full = trace.read[:step, reads[1]] == (memory.gene or MAX_ITEMS)
            losses = np.flatnonzero(is_full & (pushes != 0) & (pops == 0))
            if len(losses) and capacity_is_to_blame(trace, step, index):
                yield Cause("full memory", f"{memory.name} was full and lost an item at step {losses[0] + 1:,}")


def _nothing_found(trace: Trace, step: int) -> Iterator[Cause]:
    program, live = trace.program, trace.program.live_registers()
    for index, (history, reads) in enumerate(zip(trace.histories, trace.layout.read_ranges, strict=True)):
        is_empty = reads and reads[0] in live and history.after(step - 1).item_shown() is None
        if is_empty and an_item_would_mend(trace, step, index):
            yield Cause("empty memory", f"{history.memory.name} was empty")
    registers = trace.registers(step)
    for register, (op, operands, memory) in enumerate(program.instructions, program.width):
        if op == LOOK_UP and register in live:
            history, cue = trace.histories[int(memory)], registers[operands[0]]
            if history.after(step - 1).item_found(cue) is None and an_item_would_mend(trace, step, int(memory), cue):
                yield Cause("empty memory", f"{history.memory.name} had nothing for {number(cue, 10)}")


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
