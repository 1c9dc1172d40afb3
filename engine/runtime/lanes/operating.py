"""Each function and each kind of memory in all the lanes, made from its record or its class."""

from typing import Any

from ...functions.builtin import AS_NUMBER, CONST, COPY, FUNCTIONS, WRAP
from ...memories import CONTAINERS, KIND_NUMBERS
from ...memories.container import ContainerMemory
from ..compiled_functions import NAMES, branches
from ..jit import allow_in_kernels, generated, hot_part
from ..rule_program import LOOK_UP, TAKE, WRITE
from .bits import ONE, lowest_bit
from .containers import InLane, LaneDict, LaneList
from .forms import LANES

_OPS = [op for op, function in enumerate(FUNCTIONS) if function.word or op in (CONST, COPY, WRAP, AS_NUMBER)]
_KINDS = {KIND_NUMBERS[kind.kind]: kind for kind in CONTAINERS}


def _function_in_lanes(op: int) -> str:
    """A loop of its own for each function, over every lane, so that it is done in several lanes at once."""
    operands = "xyz"[: FUNCTIONS[op].arity]
    loads = [f"    {name} = rows[{row}, lane]" for name, row in zip(operands, "abc", strict=False)]
    result = FUNCTIONS[op].python.format(*operands, value="value")
    return "\n".join([f"for lane in range({LANES}):", *loads, f"    rows[to, lane] = {result}"])


def _methods(kind: type[ContainerMemory]) -> dict[str, Any]:
    names = [name for name in (kind.writes, kind.takes, kind.looks_up, *kind.shown_parts) if name]
    members = {f"{kind.kind}_{name}": vars(kind.container)[name] for name in names}
    return {name: member.fget if isinstance(member, property) else member for name, member in members.items()}


def _container_in_lanes(number: int) -> str:
    """Only in the `active` lanes. What the container shows follows each change."""
    kind = _KINDS[number]
    items = (
        "LaneDict(state, slots, lane)" if isinstance(kind.container().items, dict) else "LaneList(state, cells, lane)"
    )
    written = "rows[a, lane], rows[b, lane]" if kind.is_keyed else "rows[a, lane]"
    lines = [
        f"this = InLane({items}, container.limit)",
        f"if op == {WRITE}: {kind.kind}_{kind.writes}(this, {written})",
    ]
    if kind.takes:
        lines.append(f"elif op == {TAKE}: rows[to, lane] = {kind.kind}_{kind.takes}(this)")
    if kind.looks_up:
        lines.append(f"elif op == {LOOK_UP}: rows[to, lane] = {kind.kind}_{kind.looks_up}(this, rows[a, lane])")
    for place, part in enumerate(kind.shown_parts):
        lines.append(f"rows[container.row + {place}, lane] = {kind.kind}_{part}(this)")
    each_lane = ["while active:", "    lane = lowest_bit(active)", "    active &= active - ONE"]
    return "\n".join([*each_lane, *(f"    {line}" for line in lines)])


_names = NAMES | {"InLane": InLane, "LaneDict": LaneDict, "LaneList": LaneList, "lowest_bit": lowest_bit, "ONE": ONE}
for _kind in CONTAINERS:
    _names |= _methods(_kind)
    allow_in_kernels(*_kind.helpers, *_methods(_kind).values())

_compute = branches("compute(op, rows, to, a, b, c, value)", _OPS, _function_in_lanes)
_operate = branches(
    "operate(kind, op, container, state, cells, slots, rows, to, a, b, active)", _KINDS, _container_in_lanes
)
compute = hot_part(generated(_compute, "compute", _names))
operate = hot_part(generated(_operate, "operate", _names))
