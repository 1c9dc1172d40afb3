"""Users' functions in the lanes executor. Each is compiled by itself and called by its address."""

import ctypes
import math
from functools import cache
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core.errors import NumbaError
from numba.extending import intrinsic

from memgp.tasks import InputError

from ...functions.own import MOST_OPERANDS, OwnFunction, probe
from ..jit import compiled_as, generated

_Called = ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_double] * MOST_OPERANDS)
_SIGNATURE = types.float64(*[types.float64] * MOST_OPERANDS)
_GUARDED = """
def guarded(a, b, c):
    if not ({finite}):
        return math.nan
    try:
        return compiled({operands})
    except Exception:
        return note(a, b, c)
"""
# Compiled code cannot raise through a kernel, so it leaves the function and its operands here.
_raised: list[tuple[OwnFunction, tuple[float, ...]]] = []


def call_at(address: int, a: float, b: float, c: float) -> Any:
    return _Called(int(address))(a, b, c)


@intrinsic  # type: ignore[untyped-decorator]
def _call_at(context: Any, address: Any, a: Any, b: Any, c: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * MOST_OPERANDS)
        return builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), arguments[1:])

    return types.float64(types.uint64, *_SIGNATURE.args), emit


compiled_as(call_at)(lambda address, a, b, c: _call_at(address, a, b, c))


def address_of(own: OwnFunction) -> int:
    return int(_compiled(own)[0].address)


@cache
def _compiled(own: OwnFunction) -> tuple[Any, Any]:
    """The compiled function, and the callback that must live as long as it does."""
    probe(own)
    operands = "abc"[: own.record.arity]

    def note(*given: float) -> float:
        _raised[:] = _raised or [(own, given[: len(operands)])]
        return math.nan

    callback = _Called(note)
    source = _GUARDED.format(
        finite=" and ".join(map("math.isfinite({})".format, operands)), operands=", ".join(operands)
    )
    try:
        compiled = numba.njit(types.float64(*[types.float64] * len(operands)))(own.plain)
        guarded = generated(source, "guarded", {"math": math, "compiled": compiled, "note": callback})
        return numba.cfunc(_SIGNATURE)(guarded), callback
    except (NumbaError, numba.core.errors.UnsupportedBytecodeError) as error:
        reason = next((line for line in str(error).splitlines() if line and "pipeline" not in line), "")
        raise InputError(
            f"your function {own.record.name} cannot be compiled ({reason.strip()}). "
            "Write it with numbers, `if`, loops and the module math alone, and call no other function of yours."
        ) from None


def raise_if_one_did() -> None:
    if _raised:
        own, operands = _raised.pop()
        own(*operands)
        call = f"{own.record.name}({', '.join(f'{operand:g}' for operand in operands)})"
        raise InputError(f"your function raised at {call}, once compiled. Let it give a number for any numbers.")
