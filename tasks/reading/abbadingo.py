"""The Abbadingo format: a line `STRINGS SYMBOLS`, and then `LABEL LENGTH SYMBOL...` for each string."""

import re

import numpy as np

from ..errors import InputError
from .records import Cells, Records

_START = re.compile(r"\s*(?:#.*\n\s*)*\d+[ \t]+\d+[ \t]*\n\s*\S+[ \t]+\d+(?!\S)")
_UNKNOWN_LABELS = ("-1", "?")


def is_abbadingo(text: str) -> bool:
    """A table of two whole numbers in each row begins alike, but has no symbols after them."""
    return bool(_START.match(text)) and any(len(words) > 2 for _, words in _lines(text[:100_000]))


def parse_abbadingo(text: str) -> Records:
    (first, (stated, _)), *lines = _lines(text)
    for number, words in lines:
        if len(words) < 2 or words[1].lstrip("0") != str(len(words) - 2).lstrip("0"):
            raise InputError(
                f"row {number} does not have the length that it states. "
                "Write a label, the number of symbols, and the symbols, with spaces between them."
            )
    if stated.lstrip("0") != str(len(lines)):
        raise InputError(
            f"row {first} promises {stated[:20]} strings, and the file has {len(lines):,}. "
            "If the file is whole, mend that number."
        )
    strings = Cells.of(" ".join(words[2:]) for _, words in lines)
    labels = Cells.of("" if words[0] in _UNKNOWN_LABELS else words[0] for _, words in lines)
    rows = np.array([number for number, _ in lines])
    return Records(["string", "label"], [strings, labels], rows, spaced=True, string="string")


def _lines(text: str) -> list[tuple[int, list[str]]]:
    lines = enumerate(map(str.split, text.split("\n")), 1)
    return [(number, words) for number, words in lines if words and not words[0].startswith("#")]
