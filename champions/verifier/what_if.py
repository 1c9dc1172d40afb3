"""Whether something amiss in a memory is the cause of a mistake: would the step be right without it?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from memgp.engine import Trace
from memgp.engine.memories.choosable import Choosable
from memgp.engine.runtime.batch import batch_of
from memgp.engine.runtime.execution import affordable, mistakes
from memgp.engine.runtime.plain import work_out
from memgp.engine.runtime.program import Program
from memgp.engine.runtime.rule_program import RuleProgram
from memgp.tasks import Task

from .sampling import first_failure

_CONFIRMING_EPISODES, _CONFIRMING_STEPS = 30, 30_000
_MOST_ITEMS_TRIED = 12


def capacity_is_to_blame(trace: Trace, step: int, memory: int) -> bool:
    """Whether the step would be right if this memory lost no items. A delay line loses them by design.

    One answer may come right by chance, so the agent with the roomier memory must pass other episodes too.
    """
    limited = trace.layout.memories[memory]
    if not isinstance(limited, Choosable) or not limited.capacity:
        return True  # it was full at the most that any memory holds
    roomier = _without_capacity(trace.program, memory, limited)
    if not _passes_samples(roomier, trace.task):
        return False
    return not mistakes(roomier.packed, batch_of(trace.task, [trace.episode]))[0, step]


@lru_cache(maxsize=8)
def _without_capacity(program: Program, memory: int, limited: Choosable) -> Program:
    memories = list(program.layout.memories)
    memories[memory] = replace(limited, capacity=0)
    return replace(program, layout=replace(program.layout, memories=tuple(memories)))


@lru_cache(maxsize=8)
def _passes_samples(program: Program, task: Task) -> bool:
    episodes = task.episodes(affordable(task, _CONFIRMING_EPISODES, _CONFIRMING_STEPS))
    return first_failure(program, task, episodes) is None


def an_item_would_mend(trace: Trace, step: int, readings: Sequence[int], sizes: Sequence[int]) -> bool:
    """Whether the step would be right if the `readings` had found an item, and the `sizes` had been 1."""
    program, wanted = trace.program, float(trace.episode.answers[step])
    assert isinstance(program, RuleProgram)
    before = [history.after(step - 1) for history in trace.histories]
    for item in (wanted, *map(float, range(-1, _MOST_ITEMS_TRIED))):
        planted = dict.fromkeys(readings, item) | dict.fromkeys(sizes, 1.0)
        stores = [store.copy() for store in before]
        registers = work_out(program, trace.episode.inputs[step].tolist(), stores, step, planted).registers
        if abs(registers[program.taps[0]] - wanted) <= trace.task.tolerance:
            return True
    return False
