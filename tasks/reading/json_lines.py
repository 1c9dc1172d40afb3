"""JSON lines: an object on each line, whose keys are the columns. One JSON list of such objects is read too."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..errors import InputError, quoted
from .records import MAX_CELLS, Cells, Records

_REMARK = re.compile(r"^(//|#|```).*", re.MULTILINE)
_START = re.compile(r'\s*(\[\s*)?\{\s*["}]')
_SPACE = re.compile(r"[\s,]*")
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")


def is_json(text: str) -> bool:
    return bool(_START.match(_REMARK.sub("", text[:10_000])))


def parse_json_lines(text: str) -> Records:
    columns: dict[str, list[str]] = {}
    rows: list[int] = []
    has_lists = False
    for row, record in _objects(_REMARK.sub("", text)):
        for key, value in record.items():
            cells = columns.setdefault(key, [])
            cells += [""] * (len(rows) - len(cells))
            cells.append(value if type(value) is str else _as_text(value, row, key))
            has_lists = has_lists or type(value) is list
        rows.append(row)
        if len(rows) * len(columns) > MAX_CELLS:
            raise InputError(f"the file has more than {MAX_CELLS:,} values. Keep only the keys that matter.")
    filled = [Cells.of(cells + [""] * (len(rows) - len(cells))) for cells in columns.values()]
    if any(_HALF_CHARACTER.search("".join(texts)) for texts in (columns, *(cells.texts for cells in filled))):
        raise InputError("a text holds only half of a character, such as \\ud800. Remove it.")
    return Records([key.strip() for key in columns], filled, np.array(rows), spaced=has_lists)


def _objects(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with the line on which it starts. Numbers stay text, as in any other table."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    if text.lstrip().startswith("["):
        text = text.replace("[", " ", 1).rstrip().removesuffix("]")
    row, counted, place = 1, 0, 0
    while (space := _SPACE.match(text, place)) and (start := space.end()) < len(text):
        row, counted = row + text.count("\n", counted, start), start
        try:
            record, place = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(f'row {row} is not a JSON object such as {{"symbol": "a"}}. Mend or delete it.')
        yield row, record


def _as_text(value: Any, row: int, key: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list) and all(isinstance(item, str) and len(item.split()) == 1 for item in value):
        return " ".join(value)
    raise InputError(
        f"row {row}: {key} is {quoted(value)}. Give one value, or a list of numbers or of symbols without spaces."
    )
