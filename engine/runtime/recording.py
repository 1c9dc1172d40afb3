"""A RuleProgram's way through one episode, in plain Python, with all that it did to each memory."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from memgp.tasks.episode import Floats

from ..memories.bid_list import NO_OP
from ..memories.memory import Item, Store
from .acting import stepper_of
from .history import History
from .plain import reads_of
from .rule_program import RuleProgram


class _Write(NamedTuple):
    rule: int
    operands: tuple[float, ...]


class _Recorder:
    """Stands in for a store. `effects` has the writes of each step that had any, with None for a take."""

    def __init__(self, store: Store) -> None:
        self._store, self.step = store, 0
        self.shown, self.look_up = store.shown, store.look_up
        self.effects: dict[int, list[_Write | None]] = {}

    def write(self, step: int, rule: int, *operands: float) -> None:
        self.effects.setdefault(step, []).append(_Write(rule, operands))
        self._store.write(step, rule, *operands)

    def take(self) -> float:
        self.effects.setdefault(self.step, []).append(None)
        return self._store.take()

    def replay(self, store: Store, step: int) -> list[Item]:
        lost = []
        for write in self.effects.get(step, ()):
            if write is None:
                store.take()
                continue
            store.write(step, write.rule, *write.operands)
            if store.lost:
                lost.append(store.lost)
        return lost


def record_rules(program: RuleProgram, inputs: Floats) -> tuple[Floats, list[History]]:
    """A log as `execution.record` gives it, and each memory's history."""
    recorders = [_Recorder(memory.new_store()) for memory in program.memories]
    stores, stepper = cast(Sequence[Store], recorders), stepper_of(program)
    rows: list[list[Any]] = []
    for step, row in enumerate(inputs.tolist()):
        for recorder in recorders:
            recorder.step = step
        read = reads_of(program, row, stores)
        roles = [0.0 if value is None else value for value in stepper(row, stores, step, 0.0)]
        rows.append([NO_OP, roles[0], *read, *roles])
    pairs = zip(program.memories, recorders, strict=True)
    return np.array(rows, float), [History(memory, len(rows), recorder.replay) for memory, recorder in pairs]
