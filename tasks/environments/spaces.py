"""How observations become inputs, and outputs become actions. It is plain data, which needs no Gymnasium."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np

from ..errors import InputError, quoted

MAX_INPUTS, MAX_CHOICES, MAX_OUTPUTS = 512, 4096, 8
# Stands for "no bound", since JSON has no infinity. Every kind of float holds it.
UNBOUNDED = 1e38
_LARGEST_WHOLE = 1e15
_MOST_CONSTANTS = 256

Path = tuple[int | str, ...]


class Reading(NamedTuple):
    """One number of an observation: `observation[path[0]][path[1]]...`. `values` are its possible ones, if whole."""

    name: str
    path: Path
    values: range | None = None


@dataclass(frozen=True)
class Choice:
    """One of `count` actions, numbered from `start`. The output is rounded, modulo `count`."""

    count: int
    start: int = 0

    outputs = 1

    def index(self, output: float) -> int:
        return math.floor(output + 0.5) % self.count if abs(output) <= _LARGEST_WHOLE else 0

    def action(self, outputs: Sequence[float]) -> int:
        return self.start + self.index(outputs[0])

    def numbers(self, outputs: Sequence[float]) -> list[float]:
        return [self.action(outputs)]

    def random_outputs(self, rng: np.random.Generator) -> list[float]:
        return [float(rng.integers(self.count))]

    def constant_outputs(self) -> list[list[float]]:
        """Each action, or an even spread of them if they are very many."""
        return [[float(index)] for index in range(0, self.count, math.ceil(self.count / _MOST_CONSTANTS))]

    @property
    def ranges(self) -> list[range]:
        """The values of each output that stand for different actions."""
        return [range(self.count)]

    def rounded(self, outputs: Sequence[float]) -> list[float]:
        return [self.index(outputs[0])]

    def to_data(self) -> dict[str, Any]:
        return {"count": self.count, "start": self.start}


@dataclass(frozen=True)
class Levers:
    """An array of numbers, with an output for each. An output is kept within its bounds, and NaN counts as 0."""

    low: tuple[float, ...]
    high: tuple[float, ...]
    shape: tuple[int, ...]
    dtype: str = "float32"

    count = None

    @property
    def outputs(self) -> int:
        return len(self.low)

    @property
    def whole(self) -> bool:
        return not self.dtype.startswith("float")

    def numbers(self, outputs: Sequence[float]) -> list[float]:
        numbers = [
            min(high, max(low, 0.0 if math.isnan(output) else output))
            for output, low, high in zip(outputs, self.low, self.high, strict=True)
        ]
        return [math.floor(number + 0.5) for number in numbers] if self.whole else numbers

    def action(self, outputs: Sequence[float]) -> Any:
        return np.array(self.numbers(outputs), self.dtype).reshape(self.shape)

    def random_outputs(self, rng: np.random.Generator) -> list[float]:
        ranges = zip(self.low, self.high, strict=True)
        return [rng.uniform(low, high) if high - low < UNBOUNDED / 2 else rng.normal() for low, high in ranges]

    def constant_outputs(self) -> list[list[float]]:
        """Each lever at its ends and in its middle. If they are many, all move together."""
        places = []
        for low, high in zip(self.low, self.high, strict=True):
            is_bounded = high - low < UNBOUNDED / 2
            places.append((low, (low + high) / 2, high) if is_bounded else (-1.0, 0.0, 1.0))
        settings = product(*places) if 3**self.outputs <= _MOST_CONSTANTS else zip(*places, strict=True)
        return [list(setting) for setting in dict.fromkeys(tuple(self.numbers(each)) for each in settings)]

    @property
    def ranges(self) -> list[range]:
        return [range(int(low), int(high) + 1) for low, high in zip(self.low, self.high, strict=True)]

    rounded = numbers

    def to_data(self) -> dict[str, Any]:
        return {"low": list(self.low), "high": list(self.high), "shape": list(self.shape), "dtype": self.dtype}


@dataclass(frozen=True)
class Spaces:
    """`texts` and `unobserved` are the parts of a Dict that are not read. `masked` heeds `action_masks()`."""

    readings: tuple[Reading, ...]
    actions: Choice | Levers
    texts: tuple[Path, ...] = ()
    unobserved: tuple[Path, ...] = ()
    masked: bool = False
    # Whether the last reward is one more input, after the observation's. It is the task's option, and stored as that.
    reads_reward: bool = False

    @property
    def inputs(self) -> tuple[str, ...]:
        names = tuple(reading.name for reading in self.readings)
        reward = "reward"
        while reward in names:
            reward += "_"
        return (*names, reward) if self.reads_reward else names

    def allowed(self, outputs: Sequence[float], masks: Any) -> list[float]:
        """Where the masks forbid an action, the next one that they allow, going round after the last."""
        ranges, flags = (
            self.actions.ranges,
            [bool(flag) for flag in np.hstack([masks] if np.isscalar(masks) else masks)],
        )
        if len(flags) != sum(map(len, ranges)):
            raise InputError(f"action_masks gave {len(flags)} flags for {sum(map(len, ranges))} actions.")
        allowed = []
        for number, values in zip(self.actions.rounded(outputs), ranges, strict=True):
            legal = [value for value, flag in zip(values, flags, strict=False) if flag]
            if not legal:
                raise InputError("action_masks allows no action. End the episode when there is no move.")
            allowed.append(float(next((value for value in legal if value >= number), legal[0])))
            flags = flags[len(values) :]
        return allowed

    def row(self, observation: Any) -> list[float]:
        """The inputs, from an observation as the environment gives it. An infinity reads as UNBOUNDED."""
        row = []
        try:
            for reading in self.readings:
                part = observation
                for key in reading.path:
                    part = part[key]
                row.append(float(part))
        except (TypeError, LookupError, ValueError, OverflowError):
            place = "".join(f"[{key!r}]" for key in reading.path)
            raise InputError(
                f"the observation {quoted(observation)} does not fit the observation space: "
                f"observation{place} must be a number."
            ) from None
        if not math.isfinite(sum(row)):
            return [math.copysign(UNBOUNDED, value) if math.isinf(value) else value for value in row]
        return row

    def checked_row(self, observation: Any) -> list[float]:
        """As `row`, and it refuses an observation that has more numbers than are read."""
        row, given = self.row(observation), _count_numbers(observation, (), self.texts + self.unobserved)
        if given != len(row):
            raise InputError(
                f"the observation {quoted(observation)} has {given} numbers, and its space has {len(row)}. "
                "Make the two agree."
            )
        return row

    def to_data(self) -> dict[str, Any]:
        data = {"inputs": [_reading_to_data(reading) for reading in self.readings], "actions": self.actions.to_data()}
        unusual = {
            "texts": [list(path) for path in self.texts],
            "unobserved": [list(path) for path in self.unobserved],
            "masked": self.masked,
        }
        return data | {key: value for key, value in unusual.items() if value}

    @classmethod
    def from_data(cls, data: Any) -> Self:
        try:
            spaces = cls(
                tuple(map(_reading_from_data, data["inputs"])),
                _actions_from_data(data["actions"]),
                tuple(map(_path_from_data, data.get("texts", []))),
                tuple(map(_path_from_data, data.get("unobserved", []))),
                data.get("masked") is True,
            )
            _require(0 < len(set(spaces.inputs)) == len(spaces.inputs) <= MAX_INPUTS)
        except (TypeError, LookupError, ValueError, OverflowError):
            raise InputError("spaces is damaged. Delete that key, and it is read from the environment.") from None
        return spaces


def _count_numbers(part: Any, path: Path, unread: tuple[Path, ...]) -> int:
    if path in unread:
        return 0
    if isinstance(part, Mapping | list | tuple):
        items = part.items() if isinstance(part, Mapping) else enumerate(part)
        return sum(_count_numbers(inner, (*path, key), unread) for key, inner in items)
    return int(np.size(part))


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError


def _reading_to_data(reading: Reading) -> dict[str, Any]:
    data: dict[str, Any] = {"name": reading.name, "path": list(reading.path)}
    if reading.values is not None:
        data["values"] = [reading.values.start, reading.values.stop - 1]
    return data


def _path_from_data(path: Any) -> Path:
    _require(isinstance(path, list) and all(type(key) in (int, str) for key in path))
    return tuple(path)


def _reading_from_data(data: Any) -> Reading:
    name, path = data["name"], _path_from_data(data["path"])
    _require(isinstance(name, str) and name.isidentifier())
    if "values" not in data:
        return Reading(name, path)
    low, high = data["values"]
    return Reading(name, path, range(low, high + 1))


def _actions_from_data(data: Any) -> Choice | Levers:
    if "count" in data:
        choice = Choice(**data)
        _require(type(choice.count) is type(choice.start) is int and 2 <= choice.count <= MAX_CHOICES)
        return choice
    low, high = tuple(map(float, data["low"])), tuple(map(float, data["high"]))
    shape, dtype = tuple(data["shape"]), np.dtype(data["dtype"])
    _require(all(type(size) is int and size > 0 for size in shape) and dtype.kind in "fiub")
    _require(len(low) == len(high) == math.prod(shape) <= MAX_OUTPUTS and all(map(math.isfinite, low + high)))
    return Levers(low, high, shape, dtype.name)
