"""What a container's methods find as `self.items` in a kernel: one lane's list, deque or dict, in shared arrays."""

import operator
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import (
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_model,
    type_callable,
)

from ..jit import BUILT_IN, hot_part

# Multiplying by this, 2^64 over the golden ratio, spreads the keys.
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class InLane(NamedTuple):
    """A container's `self`."""

    items: Any
    limit: int


class _Items:
    def __init__(self, state: Any, cells: Any, lane: Any) -> None:
        self.state, self.cells, self.lane = state, cells, lane

    def __len__(self) -> Any:
        return self.state.sizes[self.lane]


@hot_part
def _cell(items: _Items, place: int) -> Any:
    """A list's items lie in a ring."""
    return items.state.number, (items.state.heads[items.lane] + place) & items.state.mask, items.lane


class LaneList(_Items):
    def __getitem__(self, place: int) -> Any:
        return self.cells[_cell(self, place + len(self) if place < 0 else place)]

    def __setitem__(self, place: int, value: float) -> None:
        self.cells[_cell(self, place)] = value

    def __contains__(self, value: float) -> bool:
        is_held = False
        for place in range(len(self)):
            is_held |= self.cells[_cell(self, place)] == value
        return is_held

    def append(self, value: float) -> None:
        self.cells[_cell(self, len(self))] = value
        self.state.sizes[self.lane] += 1

    def pop(self) -> Any:
        self.state.sizes[self.lane] -= 1
        return self.cells[_cell(self, len(self))]

    def popleft(self) -> Any:
        self.state.sizes[self.lane] -= 1
        self.state.heads[self.lane] += 1
        return self.cells[_cell(self, -1)]


@hot_part
def _slot(items: _Items, key: float) -> Any:
    """The slot that holds the key, or else the free one that would."""
    bits, state = np.float64(key).view(np.uint64), items.state
    place = np.int64((bits ^ (bits >> np.uint64(32))) * _GOLDEN >> np.uint64(32))
    while True:
        slot = items.cells[state.number, place & state.mask, items.lane]
        if slot.epoch != state.epoch or slot.key == key:
            return slot
        place += 1


class LaneDict(_Items):
    def get(self, key: float, default: float) -> Any:
        slot = _slot(self, key)
        return slot.value if slot.epoch == self.state.epoch else default

    def __contains__(self, key: float) -> Any:
        return _slot(self, key).epoch == self.state.epoch

    def __setitem__(self, key: float, value: float) -> None:
        slot = _slot(self, key)
        self.state.sizes[self.lane] += slot.epoch != self.state.epoch
        slot.key, slot.value, slot.epoch = key, value, self.state.epoch


# The rest tells numba about these two classes, as its guide to extending it lays out.

_PARTS = ("state", "cells", "lane")
_OPERATORS = {"__len__": len, "__getitem__": operator.getitem, "__setitem__": operator.setitem}
_OPERATORS |= {"__contains__": operator.contains}


class _ItemsType(types.Type):  # type: ignore[misc]
    def __init__(self, python_class: type, parts: tuple[Any, ...]) -> None:
        self.python_class, self.parts = python_class, parts
        super().__init__(name=f"{python_class.__name__}{parts}")


@register_model(_ItemsType)
class _ItemsModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _ItemsType) -> None:
        super().__init__(manager, kind, list(zip(_PARTS, kind.parts, strict=True)))


def _construct(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.make_tuple(builder, signature.return_type, arguments)


def _teach_method(python_class: type, name: str, method: Callable[..., Any]) -> None:
    @wraps(method)
    def choose(items: Any, *others: Any) -> Any:
        return method if getattr(items, "python_class", None) is python_class else None

    if name in _OPERATORS:
        overload(_OPERATORS[name], jit_options=BUILT_IN, strict=False)(choose)
    else:
        overload_method(_ItemsType, name, jit_options=BUILT_IN, strict=False)(choose)


def _teach_class(python_class: type) -> None:
    type_callable(python_class)(
        lambda context: lambda state, cells, lane: _ItemsType(python_class, (state, cells, lane))
    )
    lower_builtin(python_class, types.Record, types.Array, types.Integer)(_construct)
    for name in (*_OPERATORS, "append", "pop", "popleft", "get"):
        if hasattr(python_class, name):
            _teach_method(python_class, name, getattr(python_class, name))


for _part in _PARTS:
    make_attribute_wrapper(_ItemsType, _part, _part)
_teach_class(LaneList)
_teach_class(LaneDict)
