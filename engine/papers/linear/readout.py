"""What the tuned search wraps around a forecasting program: a scaled input, bounded registers, a linear output."""

from typing import Annotated

import msgspec
import numpy as np

from memgp.tasks.episode import Floats
from memgp.tasks.series.seasonal import MAX_SEASON

from ...functions.builtin import ADD, DIV, MAX, MUL, SQRT, SUB, WEIGH
from ...objectives.problem import Loss, Problem
from ...runtime.agent import number
from ...runtime.program import Builder

# Scaling puts the mean here.
_USUAL = 1.0


class Scaling(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The program reads `(v - shift) / scale`, where v is the value, its square root, or its change."""

    root: bool
    # The series' first value if changes are read, else None.
    origin: float | None
    shift: float
    scale: float

    @classmethod
    def fitting(cls, training: Floats) -> "Scaling":
        """Changes for a series that trends or wanders, roots for one that spikes up from near 0."""
        with np.errstate(all="ignore"):
            trend = np.corrcoef(training, np.arange(len(training)))[0, 1]
            persistence = np.corrcoef(training[1:], training[:-1])[0, 1]
        if trend**2 > 0.5 or persistence > 0.95:
            origin, values = float(training[0]), np.diff(training, prepend=training[0])
        elif 0 <= training.min() < training.max() / 10:
            return cls(True, None, 0.0, float(np.sqrt(training).mean()))
        else:
            origin, values = None, training
        scale = 2 * float(values.std()) or 1.0
        return cls(False, origin, float(values.mean()) - scale, scale)

    def apply(self, series: Floats) -> Floats:
        if self.origin is not None:
            series = np.diff(series - self.origin, prepend=0.0)
        return ((np.sqrt(np.maximum(series, 0)) if self.root else series) - self.shift) / self.scale

    def scaled(self, problem: Problem, season: int = 0) -> Problem:
        """A forecast's problem on the scaled series, whose loss is a share of that series' variance.

        With a season, a row also has the scaled value one season before its target, and the first season is not scored.
        """
        series = self.apply(problem.batch.inputs[:, 0])
        wanted, rows = series[1:].copy(), series[:-1].reshape(-1, 1).copy()
        # An error in a root counts for more where the value is large.
        weights = wanted**2 + 0.3 if self.root else np.ones(len(wanted))
        if season:
            lagged = np.concatenate([np.full(season - 1, _USUAL), series[:-season]])
            rows = np.column_stack([rows, lagged])
            weights[:season] = 0
        variance = float(np.cov(wanted, aweights=weights, bias=True)) or 1.0
        weights = weights / weights.sum() / variance
        return problem._replace(loss=Loss.READOUT_ERROR.value, rows=rows, wanted=wanted, weights=weights)

    def emit_input(self, builder: Builder, value: int, last: int) -> tuple[int, list[int]]:
        """The scaled input, and the next state that it needs."""
        state = []
        if self.origin is not None:
            state = [builder.emit(SUB, value, builder.constant(self.origin))]
            value = builder.emit(SUB, state[0], last)
        if self.root:
            value = builder.emit(SQRT, builder.emit(MAX, builder.constant(0), value))
        shifted = builder.emit(SUB, value, builder.constant(self.shift))
        return builder.emit(DIV, shifted, builder.constant(self.scale)), state

    def emit_output(self, builder: Builder, scaled: int, value: int) -> int:
        output = builder.emit(WEIGH, builder.constant(self.shift), scaled, value=self.scale)
        if self.root:
            output = builder.emit(MAX, builder.constant(0), output)
            output = builder.emit(MUL, output, output)
        return output if self.origin is None else builder.emit(ADD, value, output)

    def describe(self, value: str) -> tuple[str, str]:
        """The formulas of the scaled input `u`, and of the forecast from the scaled output `y`."""
        read = value if self.origin is None else f"({value} - last {value})"
        read = f"sqrt(max(0, {read}))" if self.root else read
        read = f"({read} - {self.shift:.4g})" if self.shift else read
        output = f"{self.scale:.4g} * y" + (f" + {self.shift:.4g}" if self.shift else "")
        output = f"max(0, {output})²" if self.root else output
        output = output if self.origin is None else f"{value} + {output}"
        return f"{read} / {self.scale:.4g}".replace("- -", "+ "), output.replace("+ -", "- ")


class Season(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The program's second input: its first one as it was a season before the target. `weight` is the readout's.

    The earlier inputs wait in a row of states. States start at 0, so each holds an input's distance from the usual.
    """

    length: Annotated[int, msgspec.Meta(ge=2, le=MAX_SEASON)]
    weight: float

    @property
    def states(self) -> tuple[str, ...]:
        return tuple(f"lag{steps}" for steps in range(1, self.length))

    def emit_input(self, builder: Builder, scaled: int) -> tuple[int, list[int]]:
        """The input, and the next value of each of its states, which are the last that the program reads."""
        *moving_on, oldest = range(builder.width - len(self.states), builder.width)
        usual = builder.constant(_USUAL)
        return builder.emit(ADD, oldest, usual), [builder.emit(SUB, scaled, usual), *moving_on]

    def describe(self) -> str:
        return f"u[-{self.length - 1}]"


class Readout(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """After each step, a register is held to the range that it had in training.

    Evolved programs divide by values that pass near 0. On a new year one comes nearer than it ever did,
    a register jumps, and the recurrence multiplies the jump. The bounds stop that, and change no training step.
    """

    scaling: Scaling
    bounds: tuple[tuple[float, float], ...]
    weights: tuple[float, ...]
    input_weight: float
    bias: float
    season: Season | None = None

    @property
    def input_weights(self) -> dict[str, float]:
        """The weight of each input that the instructions can read, by its name."""
        if self.season:
            return {"u": self.input_weight, "s": self.season.weight}
        return {"u": self.input_weight}

    @property
    def states(self) -> tuple[str, ...]:
        """What it keeps between steps, after the registers."""
        last = () if self.scaling.origin is None else ("last",)
        return (*last, *self.season.states) if self.season else last

    def emit_inputs(self, builder: Builder) -> tuple[list[int], list[int]]:
        """The inputs, and the next value of each of `states`."""
        scaled, next_last = self.scaling.emit_input(builder, 0, builder.width - len(self.states))
        if not self.season:
            return [scaled], next_last
        lagged, next_lags = self.season.emit_input(builder, scaled)
        return [scaled, lagged], [*next_last, *next_lags]

    def emit(self, builder: Builder, inputs: list[int], registers: list[int]) -> tuple[list[int], int]:
        """The bounded registers, and the forecast."""
        bounded = [builder.clamp(register, *bounds) for register, bounds in zip(registers, self.bounds, strict=True)]
        total = builder.constant(self.bias)
        for register, weight in zip(inputs, self.input_weights.values(), strict=True):
            total = builder.emit(WEIGH, total, register, value=weight)
        for register, weight in zip(bounded, self.weights, strict=True):
            if weight:
                total = builder.emit(WEIGH, total, register, value=weight)
        return bounded, self.scaling.emit_output(builder, total, 0)

    def describe(self, value: str) -> tuple[dict[str, str], dict[str, str]]:
        """The formulas that come before the registers', and those that come after."""
        scaled_input, output = self.scaling.describe(value)
        inputs = {"u": scaled_input}
        if self.season:
            inputs["s"] = self.season.describe()
        terms = [number(self.bias), *(f"{number(weight)} * {name}" for name, weight in self.input_weights.items())]
        terms += [f"{number(weight)} * R{register}'" for register, weight in enumerate(self.weights) if weight]
        return inputs, {"y": " + ".join(terms).replace("+ -", "- "), "output": output}

    def describe_bounds(self, register: int, formula: str) -> str:
        low, high = self.bounds[register]
        return f"clip({formula}, {low:.4g}, {high:.4g})"
