"""The chosen item: the one whose writing step a key goes to."""

from typing import NamedTuple

from memgp.engine.memories.memory import Item

from .run import Run


class Choice(NamedTuple):
    memory: int
    item: Item

    def is_of(self, memory: int, item: Item) -> bool:
        # Not by value, as a NaN would not equal itself.
        return (self.memory, self.item.origin) == (memory, item.origin)


def choices(run: Run, step: int, memory: int) -> list[Choice]:
    """As the panel lists them: what the step removed, then what is left. Of a single value, the one that was read."""
    history = run.trace.histories[memory]
    items = history.items(step - 1) if history.memory.single else [*history.change(step).removed, *history.items(step)]
    return [Choice(memory, item) for item in items]


def usual_choice(run: Run, step: int) -> Choice | None:
    """What the decision read; or else what the step removed or otherwise read; or else the first item there is."""
    why, histories = run.why(step), run.trace.histories
    for reading in why.deciding_readings:
        if reading.item and not histories[reading.memory].memory.single:
            return Choice(reading.memory, reading.item)
    for memory, history in enumerate(histories):
        if not history.memory.single and (removed := history.change(step).removed):
            return Choice(memory, removed[0])
    for reading in (*why.deciding_readings, *why.all_readings):
        if reading.item:
            return Choice(reading.memory, reading.item)
    for memory in range(len(histories)):
        if listed := choices(run, step, memory):
            return listed[0]
    return None


def next_item(run: Run, step: int, chosen: Choice, way: int) -> Choice:
    """Past the end of a memory lies the next one, and past the last the first."""
    listed = choices(run, step, chosen.memory)
    # An item that one rule wrote and a later one replaced is not listed.
    at = way + next((at for at, other in enumerate(listed) if chosen.is_of(*other)), 0)
    if 0 <= at < len(listed):
        return listed[at]
    return _neighbour(run, step, chosen.memory, way)[0 if way > 0 else -1]


def next_memory(run: Run, step: int, chosen: Choice, way: int) -> Choice:
    return _neighbour(run, step, chosen.memory, way)[0]


def _neighbour(run: Run, step: int, memory: int, way: int) -> list[Choice]:
    """The choices of the next memory that has any, which may be this one."""
    count = len(run.trace.histories)
    others = (choices(run, step, (memory + way * distance) % count) for distance in range(1, count + 1))
    return next(listed for listed in others if listed)
