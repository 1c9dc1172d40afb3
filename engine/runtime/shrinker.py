"""What an agent is handed to make itself smaller."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from memgp.tasks import Task

# From a formula's tree to one that is equal over the real numbers, and no larger.
Algebra = Callable[[Any], Any]


@dataclass(frozen=True)
class Shrinker:
    """`accept` says whether a changed agent still does what the original did."""

    task: Task
    accept: Callable[[Any], bool]
    algebra: Algebra
    # On the clock of `time.monotonic`.
    deadline: float

    @property
    def late(self) -> bool:
        return time.monotonic() > self.deadline
