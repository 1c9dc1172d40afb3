"""Curves with a legend. Each carries its letter, so that colour is not the only way to tell them apart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static
from textual_plot import HiResMode, NumericAxisFormatter, PlotWidget

_COLOURS = ("#2e9bf0", "#e8890c", "#2fae60", "#c466d9", "#e5544b", "#17a9b0")
_RESTART = "↑"
_MOST_POINTS, _LETTERS_ON_A_CURVE, _MOST_WHOLE_TICKS = 300, 3, 8


class Series(NamedTuple):
    letter: str
    label: str
    x: ArrayLike
    y: ArrayLike
    spread: ArrayLike | None = None


class _PowersOfTen(NumericAxisFormatter):
    def get_labels_for_ticks(self, ticks: Sequence[float]) -> list[str]:
        return [f"{10**tick:.0f}" for tick in ticks]


class _Plot(PlotWidget, can_focus=False):
    _span, _label_width = (1.0, 2.0), 1

    def on_mount(self) -> None:
        self.margin_top, self.margin_bottom, self.margin_left = 0, 1, 6

    def set_span(self, first: float, last: float, formatter: NumericAxisFormatter) -> None:
        self._span, self._label_width = (first, last), len(formatter.get_labels_for_ticks([last])[0])
        self.set_x_formatter(formatter)
        self._leave_room_for_last_label()

    def on_resize(self) -> None:
        self._leave_room_for_last_label()

    def _leave_room_for_last_label(self) -> None:
        """A label is centred on its tick, and whatever passes the edge is cut off."""
        first, last = self._span
        room = self._label_width // 2 + 2
        cells = max(10, self.size.width - self.margin_left - room)
        self.set_xlimits(first, last + (last - first) * room / cells)


class Chart(Vertical):
    DEFAULT_CSS = """
    Chart { height: 1fr; }
    Chart _Plot { height: 1fr; }
    Chart _Plot > .plot--axis { color: $foreground 40%; }
    Chart _Plot > .plot--tick { color: $foreground 70%; text-style: none; }
    Chart > Static { height: auto; max-height: 3; padding: 0 1; }
    """

    def compose(self) -> ComposeResult:
        yield _Plot(allow_pan_and_zoom=False)
        yield Static(id="legend-line")

    def on_mount(self) -> None:
        self.draw([], "")

    def draw(
        self,
        series: Sequence[Series],
        x_label: str,
        y_limits: tuple[float, float] = (0, 100),
        powers_of_ten: bool = False,
        restarts: Sequence[int] = (),
    ) -> None:
        plot, (low, high) = self.query_one(_Plot), y_limits
        plot.clear()
        legend: list[str | tuple[str, str]] = []
        for index, curve in enumerate(series):
            colour = _COLOURS[index % len(_COLOURS)]
            # Staggered, so that curves which have converged still show their letters.
            _draw_curve(plot, curve, colour, y_limits, stagger=(index + 1) / (len(series) + 1))
            legend += [(f"{curve.letter} ", f"bold {colour}"), f"{curve.label}   "]
        if restarts:
            plot.scatter(restarts, [low] * len(restarts), _RESTART, "bold")
            legend.append(f"{_RESTART} restart   ")
        ends = [float(end) for curve in series for end in np.asarray(curve.x)[[0, -1]]] or [1.0]
        first, last = min(ends), max(*ends, min(ends) + 1)
        formatter = _PowersOfTen() if powers_of_ten else NumericAxisFormatter()
        plot.set_span(first, last, formatter)
        plot.set_xticks(_x_ticks(first, last) if series else [])
        # A little room, or a curve at the very edge is not drawn.
        plot.set_ylimits(low - (high - low) / 50, high + (high - low) / 50)
        plot.set_yticks([0, 50, 100] if y_limits == (0, 100) else None)
        self.query_one("#legend-line", Static).update(Content.assemble(*legend, (x_label, "$foreground-muted")))


def _x_ticks(first: float, last: float) -> list[float]:
    if last - first < _MOST_WHOLE_TICKS:
        return [first + step for step in range(int(last - first) + 1)]
    return [tick for tick in NumericAxisFormatter().get_ticks(first, last, max_ticks=6) if tick <= last]


def _draw_curve(plot: _Plot, curve: Series, colour: str, y_limits: tuple[float, float], stagger: float) -> None:
    low, high = y_limits
    x = np.asarray(curve.x, float)
    kept = np.unique(np.linspace(0, len(x) - 1, _MOST_POINTS).astype(int))
    x, y = x[kept], np.nan_to_num(np.asarray(curve.y, float)[kept], nan=high)
    if curve.spread is not None:
        spread = np.asarray(curve.spread)[kept]
        for edge in (y + spread, y - spread):
            plot.scatter(x, np.clip(edge, low, high), marker_style=f"dim {colour}", hires_mode=HiResMode.BRAILLE)
    y = np.clip(y, low, high)
    plot.plot(x, y, colour, HiResMode.BRAILLE)
    shares = (np.arange(_LETTERS_ON_A_CURVE) + stagger) / _LETTERS_ON_A_CURVE
    places = x[0] + shares * (x[-1] - x[0])
    plot.scatter(places, np.interp(places, x, y), curve.letter, f"bold {colour}")
