"""Random numbers in kernels, by SplitMix64. `dice` is any record with a field `state`."""

from typing import Any

import numpy as np

from ..runtime.jit import part

_STEP, _MIX, _REMIX = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@part
def uniform(dice: Any) -> float:
    """From 0 up to 1."""
    dice.state += _STEP
    bits = (dice.state ^ (dice.state >> np.uint64(30))) * _MIX
    bits = (bits ^ (bits >> np.uint64(27))) * _REMIX
    return float(np.int64(bits >> np.uint64(11)) * 2.0**-53)


@part
def below(dice: Any, count: int) -> int:
    return int(uniform(dice) * count)


@part
def start(dice: Any, seed: int, index: int) -> None:
    """Each child has numbers of its own, so any thread may make it."""
    dice.state = np.uint64(seed) ^ (np.uint64(index) * _REMIX)
