"""Two things that a processor does to 64 bits in one instruction."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from ..jit import compiled_as

ONE = np.uint64(1)


def lowest_bit(bits: np.uint64) -> Any:
    """The place of the lowest bit that is set. There must be one."""
    return np.uint64((int(bits) & -int(bits)).bit_length() - 1)


def count_bits(bits: np.uint64) -> Any:
    return int(bits).bit_count()


@intrinsic  # type: ignore[untyped-decorator]
def _count_trailing_zeros(context: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, True))

    return types.uint64(types.uint64), emit


@intrinsic  # type: ignore[untyped-decorator]
def _count_ones(context: Any, bits: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


compiled_as(lowest_bit)(lambda bits: _count_trailing_zeros(bits))
compiled_as(count_bits)(lambda bits: _count_ones(bits))
