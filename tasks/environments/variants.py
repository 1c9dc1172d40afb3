"""Telling apart environments of one name, such as a lake that is slippery and one that is not."""

from contextlib import suppress
from hashlib import sha256
from typing import Any

import numpy as np


def traits_of(environment: Any) -> set[str]:
    """What a new environment shows of how it was made: its arguments, its wrappers, and its plain attributes."""
    spec = getattr(environment, "spec", None)
    traits = _plain_items("argument", getattr(spec, "kwargs", {}))
    layers = [environment]
    while layers[-1] is not getattr(layers[-1], "unwrapped", layers[-1]) and hasattr(layers[-1], "env"):
        layers.append(layers[-1].env)
    for layer in layers:
        name = type(layer).__name__
        traits |= {name} | _plain_items(name, getattr(layer, "__dict__", {}))
    return traits


def variant_of(traits: set[str]) -> str:
    """A digest, as attributes may hold what their owner would not put in a champion's file."""
    return sha256(repr(sorted(traits)).encode()).hexdigest()[:12]


def _plain_items(owner: str, items: dict[str, Any]) -> set[str]:
    traits = set()
    for name, value in items.items():
        with suppress(TypeError, RecursionError):
            traits.add(f"{owner}.{name}={_plain(value)!r}")
    return traits


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind != "O":
        return sha256(value.tobytes()).hexdigest()
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    if isinstance(value, dict):
        return [_plain(item) for item in value.items()]
    if isinstance(value, str | int | float | None):
        return value
    raise TypeError
