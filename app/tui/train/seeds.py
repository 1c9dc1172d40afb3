"""Several runs that differ only in their seeds: their curves, and what they came to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from string import ascii_uppercase

from memgp.champions import Champion

from ..widgets.chart import Series


@dataclass
class Seeds:
    seeds: range
    # What the library calls the set of their champions.
    name: str
    # For each seed so far, its generations and its best fitness in them.
    curves: dict[int, tuple[Sequence[float], Sequence[float]]] = field(default_factory=dict)
    champions: list[Champion] = field(default_factory=list)

    def series(self) -> list[Series]:
        lettered = zip(ascii_uppercase, self.curves.items(), strict=False)
        return [Series(letter, f"seed {seed}", *curve) for letter, (seed, curve) in lettered]

    def summary(self) -> str:
        ended, total = len(self.champions), len(self.seeds)
        if not ended:
            return f"The first of {total} seeds."
        solved = [champion for champion in self.champions if champion.record["training"]["solved_after"] is not None]
        text = f"{len(solved)} of {ended} seeds solved it" + (f", of {total} planned." if ended < total else ".")
        if not solved:
            return text
        evaluations = median(champion.record["training"]["solved_after"] for champion in solved)
        sizes = sorted({champion.nodes for champion in solved})
        nodes = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else sizes[0]
        return f"{text} Those took a median of {evaluations:,.0f} evaluations, and have {nodes} nodes."
