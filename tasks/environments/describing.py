"""Gymnasium's spaces, described as our plain ones or refused with the reason."""

import keyword
import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces

from ..errors import InputError
from .spaces import MAX_CHOICES, MAX_INPUTS, MAX_OUTPUTS, UNBOUNDED, Choice, Levers, Reading, Spaces

Path = tuple[int | str, ...]

_ARRAYS = (spaces.Box, spaces.MultiDiscrete, spaces.MultiBinary)
_FEWER = "Wrap it so that it gives a few numbers, as with gymnasium.wrappers.TransformObservation."


def describe(environment: Any) -> Spaces:
    for name in ("observation_space", "action_space"):
        if not isinstance(getattr(environment, name, None), spaces.Space):
            raise InputError(f"it has no {name}. Set one from gymnasium.spaces in its __init__.")
    parts = list(_parts(environment.observation_space, ()))
    if not 0 < len(parts) <= MAX_INPUTS:
        raise InputError(f"an observation has {len(parts):,} numbers; an agent reads 1 to {MAX_INPUTS}. {_FEWER}")
    readings: list[Reading] = []
    for path, values in parts:
        readings.append(Reading(_name(path, {reading.name for reading in readings}), path, values))
    return Spaces(tuple(readings), _actions(environment.action_space))


def _parts(space: Any, path: Path) -> Iterator[tuple[Path, range | None]]:
    if isinstance(space, spaces.Discrete):
        yield path, range(int(space.start), int(space.start) + int(space.n))
    elif isinstance(space, spaces.Tuple):
        for index, part in enumerate(space.spaces):
            yield from _parts(part, (*path, index))
    elif isinstance(space, spaces.Dict):
        for key, part in space.spaces.items():
            if type(key) not in (int, str):
                raise InputError(f"its observations have the key {key!r}. Use text for keys.")
            yield from _parts(part, (*path, key))
    elif isinstance(space, _ARRAYS):
        _refuse_large(space)
        for place in np.ndindex(space.shape):
            yield (*path, *place), _values(space, place)
    else:
        raise InputError(
            f"its observations hold a {type(space).__name__} space, and an agent reads numbers: Discrete, "
            f"MultiDiscrete, MultiBinary, a small Box, or a Tuple or Dict of those. {_FEWER}"
        )


def _refuse_large(space: Any) -> None:
    size = math.prod(space.shape)
    if size > MAX_INPUTS:
        kind = "images" if len(space.shape) > 1 else "arrays"
        raise InputError(
            f"its observations are {kind} of shape {space.shape}, which is {size:,} numbers. "
            f"A program of a few lines reads each by name, and at most {MAX_INPUTS}. {_FEWER}"
        )


def _values(space: Any, place: tuple[int, ...]) -> range | None:
    if isinstance(space, spaces.MultiBinary):
        return range(2)
    if isinstance(space, spaces.MultiDiscrete):
        return range(int(space.start[place]), int(space.start[place]) + int(space.nvec[place]))
    if space.dtype.kind == "f":
        return None
    return range(int(space.low[place]), int(space.high[place]) + 1)


def _name(path: Path, taken: set[str]) -> str:
    """`obs`, `obs0`, `obs1_2`, or a Dict's key."""
    name = re.sub(r"\W", "_", "_".join(map(str, path)), flags=re.ASCII)
    if not name[:1].isalpha():
        name = f"obs{name}"
    while name in taken or keyword.iskeyword(name):
        name += "_"
    return name


def _bounds(space: Any) -> tuple[Any, Any]:
    if isinstance(space, spaces.MultiBinary):
        return np.zeros(space.shape), np.ones(space.shape)
    if isinstance(space, spaces.MultiDiscrete):
        return space.start, space.start + space.nvec - 1
    return space.low, space.high


def _actions(space: Any) -> Choice | Levers:
    if isinstance(space, spaces.Discrete):
        if not 2 <= space.n <= MAX_CHOICES:
            raise InputError(f"its action space is {space}, and an agent chooses among 2 to {MAX_CHOICES:,} actions.")
        return Choice(int(space.n), int(space.start))
    if not isinstance(space, _ARRAYS):
        raise InputError(
            f"its actions are a {type(space).__name__} space, and an agent gives a Discrete, or a small Box, "
            "MultiDiscrete or MultiBinary. "
            "Wrap it, as with gymnasium.wrappers.TransformAction."
        )
    size = math.prod(space.shape)
    if not 0 < size <= MAX_OUTPUTS:
        raise InputError(
            f"an action has {size:,} numbers, and an agent gives 1 to {MAX_OUTPUTS}, with a tree for each."
        )
    low, high = (np.clip(bound.astype(float), -UNBOUNDED, UNBOUNDED).ravel() for bound in _bounds(space))
    return Levers(tuple(low.tolist()), tuple(high.tolist()), tuple(space.shape), np.dtype(space.dtype).name)
