"""The records of a file, whose kind is told by its content."""

import unicodedata
from collections.abc import Sequence

from ..errors import InputError
from .abbadingo import is_abbadingo, parse_abbadingo
from .json_lines import is_json, parse_json_lines
from .records import MAX_ROWS, Records

_MOST_OTHER_LINES = 100


def parse_records(text: str, titles: Sequence[str] = ()) -> Records:
    """CSV, TSV, JSON lines or Abbadingo. `titles`, the columns that the user named, tell the header from a title."""
    if text.count("\n") > MAX_ROWS + _MOST_OTHER_LINES:
        raise InputError(f"a file of examples may have at most {MAX_ROWS:,} rows. Keep some of its sequences.")
    text = unicodedata.normalize("NFC", text)
    if is_json(text):
        return parse_json_lines(text)
    if is_abbadingo(text):
        return parse_abbadingo(text)
    from .sheet import parse_sheet  # loads pandas, which is too slow for the start of every command

    return parse_sheet(text, titles)
