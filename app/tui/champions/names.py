"""Names in a narrow column, cut so that they can still be told apart."""

import re
from collections import defaultdict
from collections.abc import Iterable

from rich.cells import cell_len


def in_natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key by which `run-2` comes before `run-10`."""
    return [(len(part), part) if part.isdecimal() else (0, part) for part in re.split(r"(\d+)", name.casefold())]


def shortened(names: Iterable[str], width: int) -> dict[str, str]:
    """The middle goes. Names that would then look alike show the place where they differ, and their end."""
    short = {name: _without_middle(name, width) for name in names}
    pending = _alike(short, short)
    while pending:
        group = pending.pop()
        start = max(0, _shared_length(min(group), max(group)) - width // 7)
        for name in group:
            short[name] = "…" + _without_middle(name[start:], width - 1)
        pending += [smaller for smaller in _alike(group, short) if len(smaller) < len(group)]
    return short


def _shared_length(one: str, other: str) -> int:
    return next((at for at, (ours, theirs) in enumerate(zip(one, other, strict=False)) if ours != theirs), len(one))


def _alike(names: Iterable[str], short: dict[str, str]) -> list[list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[short[name]].append(name)
    return [group for group in groups.values() if len(group) > 1]


def _without_middle(name: str, width: int) -> str:
    if cell_len(name) <= width:
        return name
    head = _start_of(name, (width - 1) // 2)
    return head + "…" + _start_of(name[::-1], width - 1 - cell_len(head))[::-1]


def _start_of(text: str, width: int) -> str:
    text = text[:width]
    while cell_len(text) > width:
        text = text[:-1]
    return text
