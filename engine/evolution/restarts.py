"""A restart: the stretch of a search from one random population on, with the choices that were drawn for it."""

import random
from collections.abc import Collection
from dataclasses import dataclass, field

from ..memories import CHOOSABLE_KINDS, Choosable
from ..search.tuning import Tuning


@dataclass
class Restart:
    """`record` is its least loss on the validation set, and `idle` the generations since then."""

    number: int = 0
    # The kinds of memory that mutations may add.
    kinds: list[str] = field(default_factory=list)
    prefix_cases: bool = False
    # Programs with containers take longer to find, so it waits twice as long once they are known to be needed.
    is_patient: bool = False
    age: int = 0
    idle: int = 0
    record: float | None = None
    # Of the curriculum. Level 0 has the shortest episodes.
    level: int = 0
    # If it began from the front, the size of the best program there.
    revisited_nodes: int = 0

    @property
    def memory_kinds(self) -> list[type[Choosable]]:
        return [CHOOSABLE_KINDS[name] for name in self.kinds]

    def is_over(self, tuning: Tuning) -> bool:
        return self.idle >= tuning.patience * (2 if self.is_patient else 1) * ruler_sequence(self.number + 1)


def ruler_sequence(turn: int) -> int:
    """1, 2, 1, 4, 1, 2, 1, 8...: the greatest power of two that divides the turn. Most waits are short, a few long."""
    return turn & -turn


def new_restart(number: int, kinds: list[type[Choosable]], tuning: Tuning, needed: Collection[str] = ()) -> Restart:
    """The first is plain, and has every kind. The later ones draw from the global `random`.

    `needed` are the kinds of a program that did far better than registers alone.
    """
    if number == 0:
        return Restart(0, [kind.kind for kind in kinds])
    drawn = [kind for kind in kinds if not tuning.fewer_kinds or random.random() < kind.share_of_restarts]
    if random.random() < tuning.focus:
        drawn = [kind for kind in kinds if kind.single or kind.kind in needed]
    prefix_cases = random.random() < tuning.prefix_cases
    return Restart(number, [kind.kind for kind in drawn or kinds], prefix_cases, is_patient=bool(needed))
