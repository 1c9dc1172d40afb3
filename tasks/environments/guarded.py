"""A Gymnasium environment as a world. Whatever it does wrong becomes a message that says where."""

import math
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, import_advice, quoted
from .base import MAX_EPISODE_STEPS, BrokenEnvironment
from .spaces import Spaces

# Returns are added up and squared, which must not overflow.
_LARGEST_REWARD = 1e100


def masks_of(environment: Any) -> Callable[[], Any] | None:
    """Its method `action_masks`, which a wrapper may hide."""
    with suppress(AttributeError):
        find = getattr(environment, "get_wrapper_attr", environment.__getattribute__)
        method = find("action_masks")
        return method if callable(method) else None
    return None


def crash_text(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}, line {frame.lineno}"
    if isinstance(error, SystemExit):
        return f"it called sys.exit ({place}). Raise an error, or end the episode, instead."
    return f"it raised {type(error).__name__}: {str(error).rstrip('.')} ({place}).{import_advice(error)}"


class GuardedWorld:
    """`cut_at` ends an episode after that many steps, unless it is 0."""

    def __init__(self, name: str, environment: Any, spaces: Spaces, cut_at: int) -> None:
        self._name, self._environment, self._spaces, self._cut_at = name, environment, spaces, cut_at
        self._seed = self._steps = 0
        self._has_reset = False
        self._masks = masks_of(environment) if spaces.masked else None

    def reset(self, seed: int) -> list[float]:
        self._seed, self._steps = seed, 0
        try:
            result = self._environment.reset(seed=seed)
            if not (isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)):
                raise InputError(f"reset gave {quoted(result)}. Return (observation, info), where info is a dict.")
            row = self._finite_row(result[0])
            if not self._has_reset:  # counting an observation's numbers is too slow for every episode
                self._spaces.checked_row(result[0])
                self._has_reset = True
            return [*row, 0.0] if self._spaces.reads_reward else row
        except (Exception, SystemExit) as error:
            raise self._broken(crash_text(error)) from None
        except KeyboardInterrupt:
            raise self._stopped() from None

    def step(self, outputs: Sequence[float]) -> tuple[list[float], float, bool]:
        self._steps += 1
        try:
            if self._masks:
                outputs = self._spaces.allowed(outputs, self._masks())
            result = self._environment.step(self._spaces.actions.action(outputs))
            if not isinstance(result, tuple) or len(result) != 5:
                raise InputError(
                    f"step gave {quoted(result)}. Return (observation, reward, terminated, truncated, info)."
                )
            observation, reward, terminated, truncated, _ = result
            ended = bool(terminated or truncated) or self._steps == self._cut_at
            # No agent reads the last observation, and some environments have none to give.
            row, reward = [] if ended else self._finite_row(observation), checked_reward(reward)
        except (Exception, SystemExit) as error:
            raise self._broken(crash_text(error)) from None
        except KeyboardInterrupt:
            raise self._stopped() from None
        if self._spaces.reads_reward:
            row.append(reward)
        if self._steps >= MAX_EPISODE_STEPS and not ended:
            raise self._broken(
                "the episode never ends. Have `step` return terminated or truncated, "
                "or cut episodes short with --option max_steps=N."
            )
        return row, reward, ended

    def close(self) -> None:
        with suppress(Exception, SystemExit):  # the results are in, and an error here would hide one that matters
            self._environment.close()

    def _finite_row(self, observation: Any) -> list[float]:
        row = self._spaces.row(observation)
        if math.isnan(sum(row)):
            for name, value in zip(self._spaces.inputs, row, strict=False):
                if math.isnan(value):
                    raise InputError(f"the observation has NaN for {name}. Give a number.")
        return row

    def _broken(self, problem: str) -> BrokenEnvironment:
        return BrokenEnvironment(f"{self._name}, at {self._moment()}: {problem}")

    def _stopped(self) -> KeyboardInterrupt:
        """It says where, as the environment may have been stuck there."""
        return KeyboardInterrupt(f"Stopped in {self._name}, at {self._moment()}.")

    def _moment(self) -> str:
        reset = f"reset(seed={self._seed})"
        return f"step {self._steps:,} after {reset}" if self._steps else reset


def checked_reward(given: Any) -> float:
    """A number, or an array or a list that holds just one."""
    try:
        reward = float(np.asarray(given).item() if isinstance(given, np.ndarray | list | tuple) else given)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"the reward is {quoted(given)}. Give one number.") from None
    if not abs(reward) <= _LARGEST_REWARD:
        shown = "NaN" if math.isnan(reward) else f"{reward:g}"
        raise InputError(f"the reward is {shown}. Give a finite number, within ±{_LARGEST_REWARD:g}.")
    return reward
