"""Missing values: refused with their count, skipped, or filled."""

from collections import Counter
from typing import NamedTuple

from ..errors import InputError
from ..series.forecast import MAX_VALUES


class Gap(NamedTuple):
    """`size` values are missing at, or just before, the row with index `at`. `where` tells the user."""

    at: int
    size: int
    where: str


def refuse_gaps(gaps: list[Gap]) -> None:
    if not gaps:
        return
    count = sum(gap.size for gap in gaps)
    missing = "1 value is" if count == 1 else f"{count:,} values are"
    raise InputError(
        f"{min(gaps).where}. In all, {missing} missing. Mend the file, or go on with --gaps skip, which leaves "
        "them out, or --gaps fill, which repeats the value before each."
    )


def spread_out(values: list[float | None], absent: list[Gap]) -> list[float | None]:
    """The rows' values, with a None for each row that is absent."""
    if sum(gap.size for gap in absent) > MAX_VALUES:
        widest = max(absent, key=lambda gap: gap.size)
        raise InputError(f"{widest.where}. Filled, the series would pass {MAX_VALUES:,} values. Use --gaps skip.")
    sizes = Counter({gap.at: gap.size for gap in absent})
    spread: list[float | None] = []
    for at, value in enumerate(values):
        spread += [None] * sizes[at]
        spread.append(value)
    return spread


def fill(values: list[float | None]) -> list[float]:
    """Repeat the value before each gap, as a line drawn to the value after it would give that value away.

    The series starts at its first known value and ends at its last.
    """
    filled: list[float] = []
    waiting = 0
    for value in values:
        if value is None:
            waiting += 1
            continue
        filled += filled[-1:] * waiting
        filled.append(value)
        waiting = 0
    return filled
