"""What a run remembers besides its curve: its time, its restarts, and when it last got better."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

# A run counts as having come all the way once it has made this share of its whole rise in fitness.
_NEARLY_ALL = 0.98


@dataclass
class History:
    seconds: float = 0.0
    # The generations at which the search began anew.
    restarts: list[int] = field(default_factory=list)
    # Each generation at which the front's best fitness changed, with that fitness.
    gains: list[tuple[int, float]] = field(default_factory=list)

    def add(self, generation: int, restarts: int, best_of_front: float) -> None:
        if restarts > len(self.restarts):
            self.restarts.append(generation)
        if math.isfinite(best_of_front) and (not self.gains or best_of_front != self.gains[-1][1]):
            self.gains.append((generation, best_of_front))

    @contextmanager
    def timing(self) -> Iterator[None]:
        """Compiling is left out, or else a first use would spend its budget on that."""
        from numba.core.event import install_timer

        started = time.monotonic()
        compiling: list[float] = []
        with install_timer("numba:compiler_lock", compiling.append):
            yield
        self.seconds += max(0.0, time.monotonic() - started - sum(compiling))

    def last_gain(self, best_by_generation: Sequence[float]) -> int:
        """The generation after which next to nothing was gained. A search with no front is judged on its curve."""
        gains = self.gains or list(enumerate(best_by_generation, 1))
        first, best = gains[0][1], max(fitness for _, fitness in gains)
        enough = min(best, first + _NEARLY_ALL * (best - first))
        return next((generation for generation, fitness in gains if fitness >= enough), 1)
