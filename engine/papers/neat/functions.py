"""neat-python's activations and aggregations, spelt in the executor's instructions."""

from collections.abc import Callable
from functools import partial, reduce

from ...functions.builtin import ABS, ADD, DIV, EQ, EXP, IF, LOG, LT, MAX, MIN, MUL, SIGMOID, SIN, SUB, TANH
from ...runtime.program import Builder


def _times(b: Builder, factor: float, z: int) -> int:
    return b.emit(MUL, b.constant(factor), z)


def _steep(b: Builder, z: int, factor: float = 5.0) -> int:
    return b.clamp(_times(b, factor, z), -60, 60)


def _by_sign(b: Builder, z: int, positive: int, otherwise: int) -> int:
    return b.emit(IF, b.emit(LT, b.constant(0), z), positive, otherwise)


def _expm1(b: Builder, z: int) -> int:
    return b.emit(SUB, b.emit(EXP, z), b.constant(1))


def _square(b: Builder, z: int) -> int:
    return b.emit(MUL, z, z)


_SELU_SCALE, _SELU_ALPHA = 1.0507009873554805, 1.6732632423543772

ACTIVATIONS: dict[str, Callable[[Builder, int], int]] = {
    "sigmoid": lambda b, z: b.emit(SIGMOID, z),
    "tanh": lambda b, z: b.emit(TANH, _steep(b, z, 2.5)),
    "sin": lambda b, z: b.emit(SIN, _steep(b, z)),
    "gauss": lambda b, z: b.emit(EXP, _times(b, -5, _square(b, b.clamp(z, -3.4, 3.4)))),
    "relu": lambda b, z: _by_sign(b, z, z, b.constant(0)),
    "elu": lambda b, z: _by_sign(b, z, z, _expm1(b, z)),
    "lelu": lambda b, z: _by_sign(b, z, z, _times(b, 0.005, z)),
    "selu": lambda b, z: _by_sign(b, z, _times(b, _SELU_SCALE, z), _times(b, _SELU_SCALE * _SELU_ALPHA, _expm1(b, z))),
    "softplus": lambda b, z: _times(b, 0.2, b.emit(LOG, b.emit(ADD, b.constant(1), b.emit(EXP, _steep(b, z))))),
    "identity": lambda b, z: z,
    "clamped": lambda b, z: b.clamp(z, -1, 1),
    "inv": lambda b, z: b.emit(IF, b.emit(EQ, z, b.constant(0)), b.constant(0), b.emit(DIV, b.constant(1), z)),
    "log": lambda b, z: b.emit(LOG, b.emit(MAX, b.constant(1e-7), z)),
    "exp": lambda b, z: b.emit(EXP, b.clamp(z, -60, 60)),
    "abs": lambda b, z: b.emit(ABS, z),
    "hat": lambda b, z: b.emit(MAX, b.constant(0), b.emit(SUB, b.constant(1), b.emit(ABS, z))),
    "square": _square,
    "cube": lambda b, z: b.emit(MUL, _square(b, z), z),
}

# neat-python's versions of these are steeper than their names say.
SPELLINGS = {
    "sigmoid": "sigmoid(5 * ({}))",
    "tanh": "tanh(2.5 * ({}))",
    "sin": "sin(5 * ({}))",
    "gauss": "exp(-5 * ({})²)",
    "softplus": "softplus(5 * ({})) / 5",
}


def _fold(op: int, b: Builder, terms: list[int]) -> int:
    return reduce(partial(b.emit, op), terms)


def _mean(b: Builder, terms: list[int]) -> int:
    return b.emit(DIV, _fold(ADD, b, terms), b.constant(len(terms)))


def _maxabs(b: Builder, terms: list[int]) -> int:
    return reduce(lambda x, y: b.emit(IF, b.emit(LT, b.emit(ABS, x), b.emit(ABS, y)), y, x), terms)


def _median(b: Builder, terms: list[int]) -> int:
    terms = list(terms)
    for end in range(1, len(terms)):
        for at in range(end, 0, -1):
            pair = terms[at - 1 : at + 1]
            terms[at - 1 : at + 1] = b.emit(MIN, *pair), b.emit(MAX, *pair)
    return _mean(b, terms[(len(terms) - 1) // 2 : len(terms) // 2 + 1])


AGGREGATIONS: dict[str, Callable[[Builder, list[int]], int]] = {
    "sum": partial(_fold, ADD),
    "product": partial(_fold, MUL),
    "max": partial(_fold, MAX),
    "min": partial(_fold, MIN),
    "maxabs": _maxabs,
    "mean": _mean,
    "median": _median,
}
