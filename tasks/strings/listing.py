"""List every string of a language, lazily and without recursion."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

Place = TypeVar("Place")


def spell_out(
    start: Place, choices: Callable[[Place], Iterable[tuple[Sequence[int], Place | None]]]
) -> Iterator[tuple[int, ...]]:
    """The string of every path from `start`. A choice is some symbols and the next place, or None at the end."""
    string: list[int] = []
    forks = [(0, iter(choices(start)))]
    while forks:
        written, remaining = forks[-1]
        choice = next(remaining, None)
        if choice is None:
            forks.pop()
            continue
        symbols, place = choice
        string[written:] = symbols
        if place is None:
            yield tuple(string)
        else:
            forks.append((len(string), iter(choices(place))))
