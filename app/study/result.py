"""One run of a study, as its champion file records it."""

from dataclasses import dataclass, field
from typing import Any

from memgp.engine.search.run import Curve


@dataclass(frozen=True)
class Result:
    """`tests` is the success at other sizes; `nmse` and `predicted` are a forecast's.

    `memories`, `cpu_seconds` and `spent` are missing from a run that an earlier release stored. Only a run with
    rewards has a return, and with no target it has no success.
    """

    cell: str
    seed: int
    success: float | None
    generations: int
    evaluations: int
    solved_after: int | None
    curve: Curve
    nodes: int
    verdict: str
    tests: dict[str, float] = field(default_factory=dict)
    nmse: dict[str, float | str] = field(default_factory=dict)
    predicted: list[float | str] = field(default_factory=list)
    memories: list[str] | None = None
    cpu_seconds: float | None = None
    # The evaluations so far, after each generation.
    spent: list[int] = field(default_factory=list)
    mean_return: float | None = None
    return_std: float | None = None
    environment_steps: int | None = None
    # On examples: what `train --json` gives under this key.
    held_out: dict[str, Any] = field(default_factory=dict)

    @property
    def solved(self) -> bool:
        return self.solved_after is not None

    @property
    def fitness(self) -> float:
        return max(self.curve.best, default=0.0)

    @property
    def chosen(self) -> str:
        """The champion's kinds of memory, as one word."""
        if self.memories is None:
            return ""
        return "+".join(sorted(self.memories)) or "none"
