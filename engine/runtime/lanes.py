"""One step of a program with chosen memories, compiled, in many episodes side by side: one in each lane.

`registers` has a row for each register and a column for each lane. `cells` has a row for each memory, and `shown`
has MOST_SHOWN rows for each. Nothing here checks its arguments, and nothing here names a kind of memory.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from memgp.tasks.episode import Floats, Ints

from ..memories import CHOOSABLE_KINDS
from ..memories.choosable import HEADER, MOST_SHOWN, Compiled
from ..memories.whole import floor_mod, whole, wrapped
from . import program as ops
from .jit import allow_in_kernels, hot_part
from .program import Code
from .wired import FIRST_READ, FIRST_TAP, GENE, KIND, LANES, READS

Link = Callable[..., None]

allow_in_kernels(whole, floor_mod, wrapped)


def _clearing(number: int, compiled: Compiled, others: Link) -> Link:
    clear, per_item = compiled.clear, compiled.cells_per_item

    def link(kind: int, cells: Floats, room: int, lanes: int) -> None:
        if kind != number:
            return others(kind, cells, room, lanes)
        for lane in range(lanes):
            clear(cells, lane * (HEADER + per_item * room), room)

    return link


def _looking_up(number: int, compiled: Compiled, others: Link) -> Link:
    look_up, per_item = compiled.look_up, compiled.cells_per_item

    def link(kind: int, cells: Floats, room: int, lanes: int, cues: Floats, found: Floats) -> None:
        if kind != number:
            return others(kind, cells, room, lanes, cues, found)
        for lane in range(lanes):
            found[lane] = look_up(cells, lane * (HEADER + per_item * room), room, cues[lane])

    return link


def _updating(number: int, compiled: Compiled, others: Link) -> Link:
    update, per_item = compiled.update, compiled.cells_per_item

    def link(kind: int, cells: Floats, room: int, lanes: int, gene: int, roles: Any, shown: Floats) -> None:
        if kind != number:
            return others(kind, cells, room, lanes, gene, roles, shown)
        a, b, c = roles
        for lane in range(lanes):
            at = lane * (HEADER + per_item * room)
            shown[0, lane], shown[1, lane] = update(cells, at, room, gene, a[lane], b[lane], c[lane])

    return link


@hot_part
def _no_such_kind(*arguments: Any) -> None:
    pass


def _for_every_kind(linked: Callable[[int, Compiled, Link], Link]) -> Link:
    """A chain of functions, each of which serves its own kind and hands any other on."""
    chain: Link = _no_such_kind
    for number, (name, kind) in enumerate(CHOOSABLE_KINDS.items()):
        compiled = kind.compiled
        allow_in_kernels(compiled.clear, compiled.look_up, compiled.update, *compiled.helpers)
        link = linked(number, compiled, chain)
        link.__qualname__ += f"_{name}"  # compiled code is linked by name
        chain = hot_part(link)
    return chain


_clear, _look_up, _update = map(_for_every_kind, (_clearing, _looking_up, _updating))


@hot_part
def clear(memories: Ints, registers: Floats, cells: Floats, room: int, lanes: int) -> None:
    """Begin new episodes, in which a memory is full at `room` items."""
    for index in range(len(memories)):
        _clear(memories[index, KIND], cells[index], room, lanes)
        for read in range(memories[index, READS]):
            for lane in range(LANES):
                registers[memories[index, FIRST_READ] + read, lane] = 0.0


@hot_part
def _operate(op: int, a: Floats, b: Floats, c: Floats, value: float, to: Floats, lanes: int) -> None:
    """Each op has its own loop, so that it is done in several lanes at once."""
    if op == ops.ADD:
        for lane in range(lanes):
            to[lane] = a[lane] + b[lane]
    elif op == ops.SUB:
        for lane in range(lanes):
            to[lane] = a[lane] - b[lane]
    elif op == ops.MUL:
        for lane in range(lanes):
            to[lane] = a[lane] * b[lane]
    elif op == ops.IF:
        for lane in range(lanes):
            then, otherwise = b[lane], c[lane]
            to[lane] = then if a[lane] != 0 else otherwise
    elif op == ops.EQ:
        for lane in range(lanes):
            to[lane] = a[lane] == b[lane]
    elif op == ops.LT:
        for lane in range(lanes):
            to[lane] = a[lane] < b[lane]
    elif op == ops.NOT:
        for lane in range(lanes):
            to[lane] = a[lane] == 0
    elif op == ops.AND:
        for lane in range(lanes):
            to[lane] = (a[lane] != 0) & (b[lane] != 0)
    elif op == ops.OR:
        for lane in range(lanes):
            to[lane] = (a[lane] != 0) | (b[lane] != 0)
    elif op == ops.MOD:
        for lane in range(lanes):
            to[lane] = floor_mod(a[lane], b[lane])
    elif op == ops.CLASS:
        for lane in range(lanes):
            to[lane] = wrapped(a[lane], value)
    elif op == ops.DIV:
        for lane in range(lanes):
            to[lane] = 1.0 if b[lane] == 0 else a[lane] / b[lane]
    elif op == ops.CONST:
        for lane in range(lanes):
            to[lane] = value
    elif op == ops.COPY:
        for lane in range(lanes):
            to[lane] = a[lane]


@hot_part
def compute(
    code: Code, values: Floats, width: int, memories: Ints, registers: Floats, cells: Floats, room: int, lanes: int
) -> None:
    """The first half of a step: every instruction, from the inputs in their registers and the memories as they are."""
    # Whole vectors are quicker than a few lanes less, and a spare lane harms nothing.
    padded = (lanes + 15) & ~15
    for index in range(len(code)):
        op, a, to = code[index, 0], registers[code[index, 1]], registers[np.uint64(width + index)]
        if op == ops.LOOK_UP:
            memory = int(values[index])
            _look_up(memories[memory, KIND], cells[memory], room, lanes, a, to)
        else:
            _operate(op, a, registers[code[index, 2]], registers[code[index, 3]], values[index], to, padded)


@hot_part
def update(memories: Ints, registers: Floats, cells: Floats, shown: Floats, room: int, lanes: int) -> None:
    """The second half: every memory takes its roles' values. Only then does any show its new self."""
    for index in range(len(memories)):
        row = memories[index]
        roles = registers[row[FIRST_TAP]], registers[row[FIRST_TAP + 1]], registers[row[FIRST_TAP + 2]]
        _update(row[KIND], cells[index], room, lanes, row[GENE], roles, shown[MOST_SHOWN * index :])
    for index in range(len(memories)):
        for read in range(memories[index, READS]):
            source, target = shown[MOST_SHOWN * index + read], registers[memories[index, FIRST_READ] + read]
            for lane in range((lanes + 15) & ~15):
                target[lane] = source[lane]
