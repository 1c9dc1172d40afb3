"""How kernels are compiled. Import this only where code is about to run: numba is slow to load."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Kernel = TypeVar("Kernel", bound=Callable[..., Any])


def jit(function: Kernel) -> Kernel:
    """Compile with IEEE arithmetic: no fast-math, and division by zero does not raise."""
    try:
        return cast(Kernel, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # no folder is writable for the cache
        return cast(Kernel, numba.njit(nogil=True, error_model="numpy")(function))


def inline(function: Kernel) -> Kernel:
    """A helper for a kernel's inner loop."""
    return cast(Kernel, numba.njit(inline="always", error_model="numpy")(function))
