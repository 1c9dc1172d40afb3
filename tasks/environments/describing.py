"""Gymnasium's spaces, described as our plain ones or refused with the reason."""

import keyword
import math
import re
from collections.abc import Container, Iterator, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from ..errors import InputError, unknown
from .guarded import masks_of
from .spaces import MAX_CHOICES, MAX_INPUTS, MAX_OUTPUTS, UNBOUNDED, Choice, Levers, Path, Reading, Spaces

_ARRAYS = (spaces.Box, spaces.MultiDiscrete, spaces.MultiBinary)
_FEWER = (
    "Pick parts of a Dict with --observe KEY,KEY, or wrap the environment so that it gives a few numbers, "
    "as with gymnasium.wrappers.TransformObservation."
)


def describe(environment: Any, observed: Sequence[str] = ()) -> Spaces:
    """`observed` are the keys of a Dict to read. With none, all are."""
    for name in ("observation_space", "action_space"):
        if not isinstance(getattr(environment, name, None), spaces.Space):
            raise InputError(f"it has no {name}. Set one from gymnasium.spaces in its __init__.")
    unobserved = _unobserved(environment.observation_space, observed)
    leaves = dict(_leaves(environment.observation_space, (), unobserved))
    texts = tuple(path for path, space in leaves.items() if path and _is_text(space))
    parts = [part for path, space in leaves.items() if path not in texts for part in _parts(space, path)]
    if not parts and texts:
        raise InputError("its observations are all text, and an agent reads numbers. Wrap it so that it gives some.")
    if not 0 < len(parts) <= MAX_INPUTS:
        raise InputError(f"an observation has {len(parts):,} numbers; an agent reads 1 to {MAX_INPUTS}. {_FEWER}")
    readings: dict[str, Reading] = {}
    for path, values in parts:
        name = _name(path, readings)
        readings[name] = Reading(name, path, values)
    masked = masks_of(environment) is not None and not isinstance(environment.action_space, spaces.Box)
    return Spaces(tuple(readings.values()), _actions(environment.action_space), texts, unobserved, masked)


def _unobserved(space: Any, observed: Sequence[str]) -> tuple[Path, ...]:
    if not observed:
        return ()
    if not isinstance(space, spaces.Dict):
        raise InputError(f"observe picks keys of a Dict, and its observations are a {type(space).__name__}.")
    keys = [str(key) for key in space.spaces]
    for key in observed:
        if key not in keys:
            raise unknown("key to observe", key, keys)
    return tuple((key,) for key in space.spaces if str(key) not in observed)


def _leaves(space: Any, path: Path, unobserved: tuple[Path, ...]) -> Iterator[tuple[Path, Any]]:
    """The spaces within Tuples and Dicts."""
    if path in unobserved:
        return
    if isinstance(space, spaces.Tuple):
        for index, part in enumerate(space.spaces):
            yield from _leaves(part, (*path, index), unobserved)
    elif isinstance(space, spaces.Dict):
        for key, part in space.spaces.items():
            if type(key) not in (int, str):
                raise InputError(f"its observations have the key {key!r}. Use text for keys.")
            yield from _leaves(part, (*path, key), unobserved)
    else:
        yield path, space


def _is_text(space: Any) -> bool:
    """Gymnasium's Text, and spaces like it such as MiniGrid's mission."""
    return space.dtype is not None and space.dtype.kind == "U"


def _parts(space: Any, path: Path) -> Iterator[tuple[Path, range | None]]:
    if isinstance(space, spaces.Discrete):
        yield path, range(int(space.start), int(space.start) + int(space.n))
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


def _name(path: Path, taken: Container[str]) -> str:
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
        raise InputError(f"an action has {size:,} numbers, and an agent gives 1 to {MAX_OUTPUTS}.")
    low, high = (np.clip(bound.astype(float), -UNBOUNDED, UNBOUNDED).ravel() for bound in _bounds(space))
    return Levers(tuple(low.tolist()), tuple(high.tolist()), tuple(space.shape), np.dtype(space.dtype).name)
