"""Comparing programs on shared seeds, with more episodes for those that are close."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from memgp.tasks.episode import Floats, Ints

# A difference is beyond chance at so many standard errors. It is looked at several times, so two would be too few.
_BEYOND_CHANCE = 2.4
# In a race, a program is hopeless so many standard errors behind the leader. At most this share of the rest goes on.
_HOPELESS, _SHARE_KEPT = 1.0, 1 / 3
_GROWTH = 3

# The returns of some programs, by their places, on some seeds: a row for each program.
Returning = Callable[[Ints, Sequence[int]], Floats]


def standard_errors(differences: Floats) -> Floats:
    """Of the means along the last axis. One episode tells nothing of it."""
    count = differences.shape[-1]
    errors: Floats = (
        differences.std(axis=-1) / math.sqrt(count - 1) if count > 1 else differences[..., 0] * 0 + math.inf
    )
    return errors


def is_beyond_chance(gains: Floats) -> bool:
    """Whether these gains over a rival, seed by seed, show a program to be better."""
    return bool(gains.mean() > _BEYOND_CHANCE * standard_errors(gains))


def is_undecided(gains: Floats) -> bool:
    """Whether more seeds may yet show that."""
    return bool(gains.any() and gains.mean() > -_HOPELESS * standard_errors(gains)) and not is_beyond_chance(gains)


def race(first_returns: Floats, returning: Returning, seeds: Sequence[int], may_go_on: Callable[[], bool]) -> Floats:
    """Each program's mean return. `first_returns` are on the first of the seeds.

    A program that drops out stays as far behind the leader as it was on the seeds that they both played.
    """
    running, returns = np.arange(len(first_returns)), first_returns
    deficits = np.zeros(len(running))
    while True:
        means = returns.mean(axis=1)
        behind = returns[means.argmax()] - returns
        deficits[running] = behind.mean(axis=1)
        stays = _close_ones(behind)
        played = returns.shape[1]
        if (
            played >= len(seeds)
            or not may_go_on()
            or (played > 1 and not behind[stays].any() and stays.sum() < len(stays) // 3)
        ):
            result: Floats = means.max() - deficits
            return result
        running = running[stays]
        returns = np.hstack([returns[stays], returning(running, seeds[played : _GROWTH * played])])


def _close_ones(behind: Floats) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    """Programs with the same returns so far stay or go together."""
    deficits = behind.mean(axis=1)
    levels = np.unique(deficits)
    worst_kept = levels[min(len(levels) - 1, int(len(levels) * _SHARE_KEPT))]
    stays: np.ndarray[tuple[int], np.dtype[np.bool_]] = (deficits <= worst_kept) & (
        deficits <= _HOPELESS * standard_errors(behind)
    )
    return stays
