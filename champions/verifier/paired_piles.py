"""Two piles of any size, the agent's and a machine's, described in a bounded space.

A stretch of one is paired off with an equally long stretch of the other, item by item. Of these hidden pairs, only the
oldest and the newest are kept. Those between may be any chain of pairs that have been seen next to each other.
"""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

# Stands in each pile for its half of the hidden pairs, of which there is at least one.
HIDDEN = object()
# The agent's item and the machine's.
Pair = tuple[Hashable, Hashable]


class Neighbours:
    """The pairs that have been hidden next to each other."""

    def __init__(self) -> None:
        self._seen: dict[tuple[Pair, Pair], None] = {}

    def __len__(self) -> int:
        return len(self._seen)

    def add(self, older: Pair, newer: Pair) -> None:
        self._seen[older, newer] = None

    def before(self, pair: Pair) -> list[Pair]:
        return [older for older, newer in self._seen if newer == pair]

    def after(self, pair: Pair) -> list[Pair]:
        return [newer for older, newer in self._seen if older == pair]


class Piles(NamedTuple):
    """Each pile's items, oldest first. `ends` has the oldest and the newest of the hidden pairs, if there are any."""

    agents: tuple[Hashable, ...] = ()
    machines: tuple[Hashable, ...] = ()
    ends: tuple[Pair, Pair] | None = None

    def paired_off(self, neighbours: Neighbours) -> "Piles":
        """With as many items hidden as can be. Those that become neighbours are noted."""
        agents, machines = list(self.agents), list(self.machines)
        if self.ends:
            oldest, newest = self.ends
        elif agents and machines:
            oldest = newest = agents[-1], machines[-1]
            agents[-1] = machines[-1] = HIDDEN
        else:
            return self
        while agents[0] is not HIDDEN and machines[0] is not HIDDEN:
            pair = agents.pop(agents.index(HIDDEN) - 1), machines.pop(machines.index(HIDDEN) - 1)
            neighbours.add(pair, oldest)
            oldest = pair
        while agents[-1] is not HIDDEN and machines[-1] is not HIDDEN:
            pair = agents.pop(agents.index(HIDDEN) + 1), machines.pop(machines.index(HIDDEN) + 1)
            neighbours.add(newest, pair)
            newest = pair
        return Piles(tuple(agents), tuple(machines), (oldest, newest))

    def revealing(self, neighbours: Neighbours, *, newest: bool) -> Iterator["Piles"]:
        """All that the piles may be, with the newest hidden pair in plain view, or else the oldest."""
        assert self.ends
        first, last = self.ends
        if first == last:
            yield self._replacing_hidden([first], None)
        if newest:
            for pair in neighbours.before(last):
                yield self._replacing_hidden([(HIDDEN, HIDDEN), last], (first, pair))
        else:
            for pair in neighbours.after(first):
                yield self._replacing_hidden([first, (HIDDEN, HIDDEN)], (pair, last))

    def _replacing_hidden(self, pairs: list[Pair], ends: tuple[Pair, Pair] | None) -> "Piles":
        agents, machines = zip(*pairs, strict=True)
        return Piles(_spliced(self.agents, agents), _spliced(self.machines, machines), ends)


def _spliced(items: tuple[Hashable, ...], new: tuple[Hashable, ...]) -> tuple[Hashable, ...]:
    place = items.index(HIDDEN)
    return (*items[:place], *new, *items[place + 1 :])
