"""The filter that every line of every widget passes on its way to the terminal."""

import re

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_SURROGATES = re.compile(r"[\ud800-\udfff]")  # as in a file name that is not UTF-8


def _drawable(segment: Segment) -> Segment:
    # The line is laid out already, with no room for a control character and one cell for a surrogate.
    text = _SURROGATES.sub("�", _CONTROLS.sub("", segment.text))
    # Textual's filter for NO_COLOR crashes on a segment with no style, which an empty plot has.
    return Segment(text, segment.style or Style.null())


class _SafeSegments(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            segment if segment.style is not None and segment.text.isprintable() else _drawable(segment)
            for segment in segments
        ]


SAFE_SEGMENTS = _SafeSegments()
