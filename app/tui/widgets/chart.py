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
_MOST_POINTS, _LETTERS_ON_A_CURVE = 300, 3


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
    def on_mount(self) -> None:
        self.margin_top, self.margin_bottom, self.margin_left = 0, 1, 6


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
    ) -> None:
        plot, (low, high) = self.query_one(_Plot), y_limits
        plot.clear()
        legend: list[str | tuple[str, str]] = []
        ends = [] if series else [1.0]
        for index, (letter, label, xs, ys, spread) in enumerate(series):
            colour, x = _COLOURS[index % len(_COLOURS)], np.asarray(xs, float)
            kept = np.unique(np.linspace(0, len(x) - 1, _MOST_POINTS).astype(int))
            x, y = x[kept], np.nan_to_num(np.asarray(ys, float)[kept], nan=high)
            for side in (1, -1) if spread is not None else ():
                band = np.clip(y + side * np.asarray(spread)[kept], low, high)
                plot.scatter(x, band, marker_style=f"dim {colour}", hires_mode=HiResMode.BRAILLE)
            plot.plot(x, y := np.clip(y, low, high), colour, HiResMode.BRAILLE)
            # Staggered, so that curves which have converged still show their letters.
            shares = (np.arange(_LETTERS_ON_A_CURVE) + (index + 1) / (len(series) + 1)) / _LETTERS_ON_A_CURVE
            places = x[0] + shares * (x[-1] - x[0])
            plot.scatter(places, np.interp(places, x, y), letter, f"bold {colour}")
            legend += [(f"{letter} ", f"bold {colour}"), f"{label}   "]
            ends += [x[0], x[-1]]
        first, last = min(ends), max(*ends, min(ends) + 1)
        plot.set_xlimits(first, last)
        plot.set_xticks([] if not series else np.arange(first, last + 1).tolist() if last - first < 8 else None)
        plot.set_x_formatter(_PowersOfTen() if powers_of_ten else NumericAxisFormatter())
        # A little room, or a curve at the very edge is not drawn.
        plot.set_ylimits(low - (high - low) / 50, high + (high - low) / 50)
        plot.set_yticks([0, 50, 100] if y_limits == (0, 100) else None)
        self.query_one("#legend-line", Static).update(Content.assemble(*legend, (x_label, "$text-muted")))
