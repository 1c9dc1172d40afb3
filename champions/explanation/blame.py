"""Which earlier step a mistake goes back to."""

import math
from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

import numpy as np

from memgp.engine import Trace
from memgp.engine.memories.bid_list import BIDS
from memgp.engine.memories.memory import NEVER
from memgp.engine.runtime.agent import number
from memgp.engine.runtime.history import History, replay_of_roles
from memgp.tasks.teacher import ACTIONS, Action

from ..verifier.what_if import capacity_is_to_blame
from .readings import Reading, shown_value
from .why import Why

# So many of the first items that a memory lost are tried in the place of the one that was read.
_LOSSES_TRIED = 8


class Blame(NamedTuple):
    """`step` is None where no earlier step had a part in it, and `rule` where the agent has no rules."""

    step: int | None
    text: str
    rule: int | None = None


class Blamer:
    """Each test states a fact about the trace. They are tried from the most telling to the least."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self._overflows: dict[int, list[int]] = {}

    def blame(self, why: Why) -> Blame:
        """For a step that is a mistake."""
        for test in (self._overflow, self._spoiled_list, self._lost_item, self._spoiled_value):
            for reading in why.deciding_readings:
                if blame := test(why, reading):
                    return blame
        return self._spoiled_answer(why) or self._last_writer(why) or self._itself(why)

    def _overflow(self, why: Why, reading: Reading) -> Blame | None:
        history = self.trace.histories[reading.memory]
        if math.isfinite(reading.value) or not history.memory.single:
            return None
        values = self.trace.read[:, self.trace.layout.read_ranges[reading.memory].start]
        if reading.memory not in self._overflows:
            finite = np.isfinite(values)
            self._overflows[reading.memory] = np.flatnonzero(finite[:-1] & ~finite[1:]).tolist()
        step = _last_before(self._overflows[reading.memory], why.step)
        assert step is not None, "a single value starts finite"
        (item,), before, after = history.items(step), number(values[step]), number(values[step + 1])
        text = f"{why.writer(item).capitalize()} took {reading.name} from {before} to {after}, and it never recovered."
        return Blame(step, text, why.rule_behind(item))

    def _spoiled_list(self, why: Why, reading: Reading) -> Blame | None:
        if not self.trace.layout.memories[reading.memory].acts:
            return None
        shown = reading.registers[0] - self.trace.layout.read_ranges[reading.memory].start
        right = self._teacher.after(why.step - 1).shown()[shown]
        if right == reading.value:
            return None
        return self._departure_before(why.step, f"Here {reading}, where the teacher's is {number(right)}.")

    def _spoiled_answer(self, why: Why) -> Blame | None:
        """An answer that comes from the list is wrong, though this step's action may be right."""
        bid_list = self.trace.layout.bid_list
        if not bid_list or self.trace.task.judges_actions:
            return None
        if why.wanted_action is not None and not bid_list.answers_by_sign:
            return None
        return self._departure_before(why.step, "The answer comes from the list.")

    def _departure_before(self, now: int, effect: str) -> Blame | None:
        step = self._departure
        if step is None or step >= now:
            return None
        did, wanted = ACTIONS[self.trace.actions[step]], ACTIONS[self.trace.episode.actions[step]]
        return Blame(step, f"Step {step + 1:,} did {did} for {wanted}, so the list left the teacher's. {effect}")

    @cached_property
    def _teacher(self) -> History:
        trace = self.trace
        bids = np.eye(BIDS)[trace.episode.actions]
        return History(trace.layout.memories[0], len(trace), replay_of_roles(bids, [True] * BIDS, trace.episode.items))

    @cached_property
    def _departure(self) -> int | None:
        """The first step that left the list otherwise than the teacher's."""
        did, wanted = self.trace.actions, self.trace.episode.actions
        size = np.array([0, *self.trace.sizes[:-1]])
        neither_pushes = (did != Action.PUSH) & (wanted != Action.PUSH)
        both_pop = neither_pushes & (did != Action.NO_OP) & (wanted != Action.NO_OP)
        alike = (did == wanted) | (neither_pushes & (size == 0)) | (both_pop & (size == 1))
        return None if alike.all() else int(np.argmin(alike))

    def _lost_item(self, why: Why, reading: Reading) -> Blame | None:
        history = self.trace.histories[reading.memory]
        losses = history.course.losses
        count = bisect_left(losses, why.step, key=lambda loss: loss.step)
        tried = losses[: min(count, _LOSSES_TRIED)]
        if not reading.item or not any(why.is_right_with(reading, loss.item.value) for loss in tried):
            return None
        if not capacity_is_to_blame(self.trace, why.step, reading.memory):
            return None
        step, item = losses[0]
        pushed = history.change(step).written
        more = f", the first of {count:,} items lost by now" if count > 1 else ""
        return Blame(
            step,
            f"Step {step + 1:,} pushed onto the full {history.memory.summary}, which dropped the "
            f"{shown_value(self.trace, item.value)} of step {item.written + 1:,}{more}.",
            why.rule_behind(pushed[-1]) if pushed else None,
        )

    def _spoiled_value(self, why: Why, reading: Reading) -> Blame | None:
        history = self.trace.histories[reading.memory]
        if not reading.item or reading.item.written == NEVER or not (history.memory.single or reading.cue is not None):
            return None
        step = reading.item.written
        store = history.after(step - 1)
        before = store.shown()[0] if reading.cue is None else store.look_up(reading.cue)
        if not why.is_right_with(reading, before):
            return None
        old = shown_value(self.trace, before)
        return Blame(
            step,
            f"{why.writer(reading.item).capitalize()} changed {reading.name} from {old} to {reading.value_text}. "
            f"With {old}, this step would be right.",
            why.rule_behind(reading.item),
        )

    def _last_writer(self, why: Why) -> Blame | None:
        """No test tells more than where the values that it read came from. A list that is right is not to blame."""
        memories = self.trace.layout.memories
        origins = [self.origin(why, reading) for reading in why.deciding_readings if not memories[reading.memory].acts]
        return max(origins, key=lambda origin: NEVER if origin.step is None else origin.step, default=None)

    def origin(self, why: Why, reading: Reading) -> Blame:
        """The step that made this reading what it is."""
        history = self.trace.histories[reading.memory]
        if (item := reading.item) and item.written != NEVER:
            return Blame(item.written, f"It read {reading}, which {why.writer(item)} wrote.", why.rule_behind(item))
        if reading.cue is not None:
            return Blame(None, f"{reading.name} found nothing and gave 0: no earlier step wrote it.")
        if reading.shown_in is not None and reading.value != self.trace.read[why.step, reading.shown_in]:
            return Blame(None, f"It read {reading}, after this very step had changed {history.memory.name}.")
        step = _last_before(history.course.resized, why.step)
        if step is None:
            return Blame(None, f"It read {reading}, which no earlier step has changed.")
        if history.sizes[step] == 0:
            return Blame(step, f"It read {reading}, as step {step + 1:,} left {history.memory.name} empty.")
        return Blame(step, f"It read {reading}, which step {step + 1:,} last changed.")

    def _itself(self, why: Why) -> Blame:
        if why.deciding_readings:
            read = " and ".join(map(str, why.deciding_readings))
            return Blame(None, f"No earlier step: it read {read}, as the teacher would. The formulas are at fault.")
        return Blame(None, "No earlier step: no memory had a say. The formulas are at fault.")


def _last_before(steps: list[int], step: int) -> int | None:
    at = bisect_left(steps, step)
    return steps[at - 1] if at else None
