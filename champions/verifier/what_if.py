"""Whether something amiss in a memory is the cause of a mistake: would the step be right without it?"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from memgp.engine import Trace
from memgp.engine.memories.choosable import Choosable
from memgp.engine.runtime.batch import batch_of
from memgp.engine.runtime.execution import affordable, mistakes
from memgp.engine.runtime.plain import compute_from
from memgp.engine.runtime.program import ABSENT, Program
from memgp.tasks import Task

from .sampling import first_failure

_CONFIRMING_EPISODES, _CONFIRMING_STEPS = 30, 30_000
_MOST_ITEMS_TRIED = 12


def capacity_is_to_blame(trace: Trace, step: int, memory: int) -> bool:
    """Whether the step would be right if this memory lost no items. A delay line loses them by design.

    One answer may come right by chance, so the agent with the roomier memory must pass other episodes too.
    """
    limited = trace.layout.memories[memory]
    if not isinstance(limited, Choosable) or not limited.gene:
        return True  # it was full at the most that any memory holds
    roomier = _without_capacity(trace.program, memory, limited)
    if not _passes_samples(roomier, trace.task):
        return False
    return not mistakes(roomier.packed, batch_of(trace.task, [trace.episode]))[0, step]


@lru_cache(maxsize=8)
def _without_capacity(program: Program, memory: int, limited: Choosable) -> Program:
    memories = list(program.layout.memories)
    memories[memory] = replace(limited, gene=0)
    return replace(program, layout=replace(program.layout, memories=tuple(memories)))


@lru_cache(maxsize=8)
def _passes_samples(program: Program, task: Task) -> bool:
    episodes = task.episodes(affordable(task, _CONFIRMING_EPISODES, _CONFIRMING_STEPS))
    return first_failure(program, task, episodes) is None


def an_item_would_mend(trace: Trace, step: int, memory: int, cue: float | None = None) -> bool:
    """Whether the step would be right if this memory had shown an item, or had found one for the cue."""
    reads, shown = trace.read[step].tolist(), trace.layout.read_ranges[memory]
    for item in _likely_items(trace, step):
        if cue is None:
            reads[shown.start : shown.stop] = [item, 1.0][: len(shown)]  # the item, and then the size
        registers = compute_from(trace.program, reads, _looking_up(trace, step, {(memory, cue): item}))
        output = trace.program.taps[0]
        if output != ABSENT and abs(registers[output] - trace.episode.answers[step]) <= trace.task.tolerance:
            return True
    return False


def _likely_items(trace: Trace, step: int) -> Iterator[float]:
    yield float(trace.episode.answers[step])
    yield from map(float, range(-1, _MOST_ITEMS_TRIED))


def _looking_up(
    trace: Trace, step: int, planted: dict[tuple[int, float | None], float]
) -> Callable[[int, float], float]:
    def look_up(memory: int, cue: float) -> float:
        if (memory, cue) in planted:
            return planted[memory, cue]
        return trace.histories[memory].after(step - 1).look_up(cue)

    return look_up
