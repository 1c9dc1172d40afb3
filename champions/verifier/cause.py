"""Why a step went wrong, in words."""

from typing import NamedTuple

import numpy as np

from memgp.engine import Trace
from memgp.engine.runtime.agent import number
from memgp.tasks.episode import Floats
from memgp.tasks.teacher import ACTIONS

# A state that takes this many values is running away, not switching between phases.
_MANY_VALUES = 8


class Cause(NamedTuple):
    """`kind` is overflow, decay, drift, NaN bid, lost tie, wrong bid or wrong answer."""

    kind: str
    text: str


def cause_at(trace: Trace, step: int) -> Cause:
    direct = _wrong_action(trace, step) if trace.task.judges_actions else _wrong_answer(trace, step)
    program = trace.program
    live = program.live_registers()
    for register, name in enumerate(program.states, len(program.inputs)):
        label = "the state" if name == "state" else name
        if register in live and (runaway := _runaway(trace.read[: step + 1, register], label)):
            return Cause(runaway.kind, f"{runaway.text}, and {direct.text}")
    return direct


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
