"""Runs side by side, each on one core, in processes whose libraries and kernels are loaded already."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from multiprocessing import get_context
from typing import Any

from memgp.champions import train
from memgp.engine.runtime.cores import core_count
from memgp.tasks import make_task


@cache
def _workers() -> int:
    count = core_count()
    os.environ["OMP_NUM_THREADS"] = "1"
    train(make_task("reverse-string", length=5))
    return count


def _call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    return function(*arguments)


def each_run(function: Callable[..., Any], arguments: Sequence[tuple[Any, ...]]) -> Iterator[Any]:
    """The results, in order."""
    with get_context("fork").Pool(_workers()) as pool:
        yield from pool.imap(partial(_call, function), arguments)
