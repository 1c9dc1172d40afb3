"""An associative memory."""

from collections.abc import Hashable
from dataclasses import dataclass

from ..functions.numbers import floor, whole
from .container import ContainerMemory
from .memory import key_of


def differing_bits(word: float, other: float) -> int:
    """Of the lowest 52. A compiler turns this loop into one instruction."""
    bits, count = (int(word) ^ int(other)) & (2**52 - 1), 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


class Associative:
    """It gives back the stored word that is most like a cue, and the earliest of those. An empty one gives 0."""

    def __init__(self, limit: int = 1_000_000) -> None:
        self.items: list[float] = []
        self.limit = limit

    def store(self, value: float) -> None:
        """A second copy of a word would never be found, and would slow every search."""
        word = whole(value)
        if len(self.items) < self.limit and word not in self.items:
            self.items.append(word)

    def nearest(self, cue: float) -> float:
        cue, found, least = whole(cue), 0.0, 64
        for place in range(len(self.items)):
            word = self.items[place]
            distance = differing_bits(word, cue)
            if distance < least:
                found, least = word, distance
        return found


@dataclass(frozen=True)
class AssociativeMemory(ContainerMemory):
    kind = "associative"
    container = Associative
    helpers = (floor, whole, differing_bits)
    writes = "store"
    looks_up = "nearest"
    holds_names = False
    compares_values = True
    simpler = ("register",)

    @property
    def noun(self) -> str:
        return "associative memory"

    def state_key(self, container: Associative) -> Hashable:
        """The order counts, as it settles ties."""
        return key_of(container.items)
