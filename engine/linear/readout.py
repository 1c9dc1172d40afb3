"""What the tuned search wraps around a forecasting program: a scaled input, bounded registers, a linear output."""

import msgspec
import numpy as np

from memgp.tasks.episode import Floats

from ..objectives.problem import Loss, Problem
from ..runtime.program import ADD, DIV, MAX, MUL, SQRT, SUB, WEIGH, Builder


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

    def scaled(self, problem: Problem) -> Problem:
        """A forecast's problem on the scaled series, whose loss is a share of that series' variance."""
        series = self.apply(problem.batch.inputs[:, 0])
        wanted, rows = series[1:].copy(), series[:-1].reshape(-1, 1).copy()
        # An error in a root counts for more where the value is large.
        weights = wanted**2 + 0.3 if self.root else np.ones(len(wanted))
        variance = float(np.cov(wanted, aweights=weights, bias=True)) or 1.0
        weights = weights / weights.sum() / variance
        return problem._replace(loss=Loss.READOUT_ERROR, rows=rows, wanted=wanted, weights=weights)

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


class Readout(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """After each step, a register is held to the range that it had in training.

    Evolved programs divide by values that pass near 0. On a new year one comes nearer than it ever did,
    a register jumps, and the recurrence multiplies the jump. The bounds stop that, and change no training step.
    """

    scaling: Scaling
    bounds: tuple[tuple[float, float], ...]
    weights: tuple[float, ...]
    input_weight: float
    bias: float

    def emit(self, builder: Builder, scaled_input: int, registers: list[int]) -> tuple[list[int], int]:
        """The bounded registers, and the forecast."""
        bounded = [builder.clamp(register, *bounds) for register, bounds in zip(registers, self.bounds, strict=True)]
        total = builder.emit(WEIGH, builder.constant(self.bias), scaled_input, value=self.input_weight)
        for register, weight in zip(bounded, self.weights, strict=True):
            if weight:
                total = builder.emit(WEIGH, total, register, value=weight)
        return bounded, self.scaling.emit_output(builder, total, 0)

    def describe_bounds(self, register: int, formula: str) -> str:
        low, high = self.bounds[register]
        return f"clip({formula}, {low:.4g}, {high:.4g})"
