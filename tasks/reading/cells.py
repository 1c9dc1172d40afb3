"""What one cell holds: a number as people dress it, a sign for no value, or a name."""

import math
import re

_DRESSING = re.compile(r"[\s'’$€£¥%]")
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
# A space may group digits in threes. Any other space between digits parts two numbers.
_TWO_NUMBERS = re.compile(r"\d{4}\s+\d|\d\s+(?!\d{3}(?!\d))\d")
SHEET_ERROR = r"#(?:N/A|NV|[A-Z/0]+[!?])"
_NO_VALUE = re.compile(rf"n[/.]?a\.?|nan|null|none|missing|-?inf(inity)?|{SHEET_ERROR}|\.+", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"[-–—?:]*")


def bare(cell: str) -> str:
    """A number without its currency, spaces or an accountant's brackets."""
    cell = _DRESSING.sub("", cell).replace("−", "-")
    return f"-{cell[1:-1]}" if cell.startswith("(") and cell.endswith(")") else cell


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(bare(cell))) and not _TWO_NUMBERS.search(cell)


def says_no_value(cell: str) -> bool:
    """Whether the cell is `NaN`, `#DIV/0!` or the like."""
    return bool(_NO_VALUE.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return says_no_value(cell) or bool(_PLACEHOLDER.fullmatch(cell))


def to_number(cell: str, decimal: str) -> float | None:
    """The cell's finite value, given the decimal mark."""
    grouping = "." if decimal == "," else ","
    whole, _, fraction = bare(cell).partition(decimal)
    in_groups = rf"[-+]?\d{{1,3}}(\{grouping}\d{{2,3}})*\{grouping}\d{{3}}"
    if not is_number(cell) or (grouping in whole and not re.fullmatch(in_groups, whole)):
        return None
    digits = whole.replace(grouping, "")
    try:
        value = float(f"{digits}.{fraction}" if fraction else digits)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def fold(name: str) -> str:
    """A name without its letter case and spacing."""
    return " ".join(name.casefold().replace("_", " ").split())
