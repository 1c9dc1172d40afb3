"""Small pieces that the stepper's panels are drawn from."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from memgp.tasks.episode import Floats

GOOD, BAD, MUTED, NOW = "$text-success", "bold $text-error", "$foreground-muted", "bold reverse"
GLYPHS = "↓↑-⇡"
LEGEND = "↓ push ↑ pop_head - no_op ⇡ pop_tail"

Piece = str | tuple[str, str]


def tight(value: float, width: int) -> str:
    """A number in that many characters. One that would read as 0 there takes a few more, as its sign may decide."""
    forms = [text for text in _forms(value) if float(text) or not value]
    fitting = next((text for text in forms if len(text) <= width), None)
    return fitting or (min(forms, key=len) if abs(value) < 1 else "…")


def _forms(value: float) -> Iterator[str]:
    """The most exact first."""
    for digits in (3, 2, 1):
        for text in (f"{value + 0.0:.{digits}g}", f"{value:.{digits - 1}f}", f"{value:.{digits - 1}e}"):
            text = text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
            yield text.replace("0.", ".", 1) if abs(value) < 1 else text


def joined(row: Iterable[Piece]) -> list[tuple[str, str]]:
    """With neighbours of one style as one piece, as the terminal is sent a style for each."""
    pieces: list[tuple[str, str]] = []
    for piece in row:
        text, style = (piece, "") if isinstance(piece, str) else piece
        if pieces and pieces[-1][1] == style:
            pieces[-1] = pieces[-1][0] + text, style
        elif text:
            pieces.append((text, style))
    return pieces


def mark(wrong: bool) -> Piece:
    return (" ✗", BAD) if wrong else (" ✓", GOOD)


def window(centre: int, count: int, room: int) -> range:
    """At most `room` of `count` places, around the centre."""
    first = max(0, min(centre - room * 2 // 3, count - room))
    return range(first, min(count, first + max(1, room)))


def sparkline(values: Floats, scale: Floats | None = None) -> str:
    """`!` stands for a value that is not finite. Values of very different sizes go by their logarithm."""
    known = values if scale is None else scale
    known = known[np.isfinite(known)]
    if not len(known):
        return "!" * len(values)
    squeeze = np.arcsinh if np.abs(known).max() > 1e6 else np.positive
    low, high = squeeze(known.min()), squeeze(known.max())
    with np.errstate(all="ignore"):
        heights = np.clip(np.nan_to_num((squeeze(values) - low) / (high - low)), 0, 1) * 7
    return "".join(
        "▁▂▃▄▅▆▇█"[round(h)] if math.isfinite(v) else "!"
        for v, h in zip(values.tolist(), heights.tolist(), strict=True)
    )
