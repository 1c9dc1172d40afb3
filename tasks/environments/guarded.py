"""A Gymnasium environment as a world. Whatever it does wrong becomes a message that says where."""

import math
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import InputError, import_advice, quoted
from .base import MAX_EPISODE_STEPS, BrokenEnvironment
from .spaces import Spaces


def crash_text(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}, line {frame.lineno}"
    return f"it raised {type(error).__name__}: {str(error).rstrip('.')} ({place}).{import_advice(error)}"


class GuardedWorld:
    """`cut_at` ends an episode after that many steps, unless it is 0."""

    def __init__(self, name: str, environment: Any, spaces: Spaces, cut_at: int) -> None:
        self._name, self._environment, self._spaces, self._cut_at = name, environment, spaces, cut_at
        self._seed = self._steps = 0
        self._has_reset = False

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
            return row
        except Exception as error:
            raise self._broken(crash_text(error)) from None

    def step(self, outputs: Sequence[float]) -> tuple[list[float], float, bool]:
        self._steps += 1
        try:
            result = self._environment.step(self._spaces.actions.action(outputs))
            if not isinstance(result, tuple) or len(result) != 5:
                raise InputError(
                    f"step gave {quoted(result)}. Return (observation, reward, terminated, truncated, info)."
                )
            observation, reward, terminated, truncated, _ = result
            ended = bool(terminated or truncated) or self._steps == self._cut_at
            # No agent reads the last observation, and some environments have none to give.
            row, reward = [] if ended else self._finite_row(observation), _finite_reward(reward)
        except Exception as error:
            raise self._broken(crash_text(error)) from None
        if self._steps >= MAX_EPISODE_STEPS and not ended:
            raise self._broken(
                "the episode never ends. Have `step` return terminated or truncated, "
                "or cut episodes short with --option max_steps=N."
            )
        return row, reward, ended

    def close(self) -> None:
        with suppress(Exception):  # the results are in, and an error here would hide one that matters
            self._environment.close()

    def _finite_row(self, observation: Any) -> list[float]:
        row = self._spaces.row(observation)
        if not math.isfinite(sum(row)):
            for name, value in zip(self._spaces.inputs, row, strict=True):
                if not math.isfinite(value):
                    raise InputError(f"the observation has {_odd_number(value)} for {name}. Give finite numbers.")
        return row

    def _broken(self, problem: str) -> BrokenEnvironment:
        moment = f"step {self._steps:,} after reset" if self._steps else "reset"
        return BrokenEnvironment(f"{self._name}, at {moment}(seed={self._seed}): {problem}")


def _finite_reward(given: Any) -> float:
    try:
        reward = float(given)
    except (TypeError, ValueError):
        raise InputError(f"the reward is {quoted(given)}. Give one number.") from None
    if not math.isfinite(reward):
        raise InputError(f"the reward is {_odd_number(reward)}. Give a finite number.")
    return reward


def _odd_number(value: float) -> str:
    return "NaN" if math.isnan(value) else str(value)
