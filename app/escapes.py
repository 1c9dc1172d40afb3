"""Users' text may hold escape codes, which a terminal would obey."""

import re

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """With a mark in place of each control character, other than tabs and line breaks."""
    return _CONTROLS.sub("�", text)


def harmless_json(text: str) -> str:
    """The same data. JSON itself escapes only the control characters below the space."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
