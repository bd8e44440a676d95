"""A chart's axes, with labels that keep clear of each other."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator

from stealth_odds.display.drawing.layout import GAP, Layout
from stealth_odds.display.drawing.lettering import (
    LINE_SPACING,
    SIZE,
    SMALL,
    height,
    widest,
    width,
    wrap,
)
from stealth_odds.display.palette import MUTED
from stealth_odds.xml_text import xml_text

MOST_ROWS = 100

_PHONE_WIDTH = 330  # points
_SIDE_LABEL_SHARE = 0.36  # the most of a chart's width that its rows' labels may take


class Canvas(Layout):
    """What a chart draws on. Set up the y axis, then the x axis, draw, and `finish`."""

    thickness = 0.72  # of a bar, as a share of its row

    def rows(self, labels: Sequence[str], pitch: float = 22) -> None:
        """A y axis for bars, `pitch` points apart. On a phone, long labels go above the bars."""
        fit_beside = widest(labels) <= _SIDE_LABEL_SHARE * self.width
        if fit_beside or self.width > _PHONE_WIDTH or len(labels) > MOST_ROWS:
            self.side_labels(labels, pitch)
            return
        wrapped = [wrap(label, self.width - 50) for label in labels]
        bar = 0.65 * pitch
        pitch = bar + max(map(height, wrapped)) + 2 * GAP
        self.height, self.thickness = len(labels) * pitch, bar / pitch
        self.y_ticks([], [])
        backing = {"facecolor": self.ax.get_facecolor(), "edgecolor": "none", "pad": 0}
        edge = self.ax.get_yaxis_transform() + self._offset(0, 1)
        for row, label in enumerate(wrapped):
            self.pen.text(0, row - self.thickness / 2, label, edge, va="bottom", bbox=backing)
        bottom = len(labels) - 1 + self.thickness / 2
        self.ax.set_ylim(bottom, bottom - len(labels))

    def side_labels(self, labels: Sequence[str], pitch: float = 22, title: str = "") -> None:
        """A y axis with a label for each of 0, 1, 2..., from the top down."""
        if len(labels) > MOST_ROWS:
            self.refuse(
                f"{len(labels):,} rows are too many to draw: the limit is {MOST_ROWS}. "
                "Keep some of them, as with frame.head(20) or frame.query(...)."
            )
        wrapped = [wrap(label, _SIDE_LABEL_SHARE * self.width) for label in labels]
        self.height = len(labels) * max(pitch, max(map(height, wrapped)) + GAP)
        self.row_count = len(labels)
        self.y_ticks(range(len(labels)), wrapped, title)
        self.ax.set_ylim(len(labels) - 0.5, -0.5)

    def y_ticks(self, places: Any, labels: Sequence[str], title: str = "") -> None:
        """A y axis with a label at each of these places."""
        title = wrap(title, max(self.room, 60))
        self.pen.ticks("y", places, [*map(xml_text, labels)])
        self.left = widest(labels) + GAP
        self.pen.axis_title("y", title, self._offset_transform(-self.left - GAP, 0))
        if title:
            self.left += height(title) + GAP

    def y_scale(self, low: float, high: float, title: str, form: str = "{:g}") -> None:
        """A y axis of numbers that covers a range, with grid lines."""
        ticks = _round_ticks(low, high, 6)
        self.y_ticks(ticks, [_tick_label(form, tick) for tick in ticks], title)
        slack = 0.025 * (ticks[-1] - ticks[0])
        self.ax.set_ylim(ticks[0] - slack, ticks[-1] + slack)
        self.pen.grid("y")

    def x_scale(
        self, low: float, high: float, title: str, form: str = "{:g}", whole: bool = False
    ) -> None:
        """An x axis of numbers, with as many ticks as fit, all integers if `whole`."""
        room = widest(_tick_label(form, tick) for tick in _round_ticks(low, high, 14, whole)) + 10
        most = min(6 if "%" in form else 14, max(2, int(self.span / room)))
        ticks = _round_ticks(low, high, most, whole)
        ticks = ticks[(ticks >= low - 1e-9) & (ticks <= high + 1e-9)]
        labels = [_tick_label(form, tick) for tick in ticks]
        self.right = max(self.right, widest(labels) / 2)
        self.left = max(self.left, widest(labels) / 2)
        self._x_ticks(ticks, labels, title, SIZE * LINE_SPACING)
        self.ax.set_xlim(low, high)

    def columns(self, labels: Sequence[str], title: str, *, thin: bool = False) -> None:
        """An x axis with a label for each of 0, 1, 2... If `thin`, some may be skipped."""
        count, slot = len(labels), self.span / len(labels)
        self.ax.set_xlim(-0.5, count - 0.5)
        every = math.ceil((widest(labels) + GAP) / slot) if thin else 1
        room = slot * every - 2
        shown = [wrap(label, max(room, widest(label.split()))) for label in labels[::every]]
        sizes = [width(label) for label in shown]
        crowded = any((one + other) / 2 > room for one, other in pairwise(sizes))
        if not crowded and sizes[-1] <= slot + 2 * self.right and sizes[0] <= slot + 2 * self.left:
            self._x_ticks(range(0, count, every), shown, title, max(map(height, shown)))
            return
        # The labels do not fit side by side, so they are turned on end.
        shown = [wrap(label, 130) for label in labels]
        every = math.ceil(max(map(height, shown)) / slot)
        self._x_ticks(range(0, count, every), shown[::every], title, widest(shown), rotation=90)

    def write(
        self, x: float, y: float, text: str, right: float = 0, up: float = 0, **style: Any
    ) -> None:
        """Small text at a point of the data, moved by so many points."""
        style = {"ha": "center", "va": "center", "size": SMALL, **style}
        self.pen.text(x, y, xml_text(text), self._offset_transform(right, up, data=True), **style)

    def beside(self, texts: Sequence[str], heading: str) -> None:
        """A column of figures to the right of the rows."""
        self.right = max(width(each, SIZE, "bold") for each in [*texts, heading]) + 2 * GAP
        edge = self.ax.get_yaxis_transform() + self._offset(self.right, 0)
        for row, text in enumerate(texts):
            self.pen.text(1, row, text, edge, ha="right", va="center", fontweight="bold")
        corner = self._offset_transform(self.right, 0)
        self.pen.text(1, 1, heading, corner, ha="right", va="bottom", color=MUTED)
        self.top = height(heading)

    def bars(self, rows: Any, starts: Any, lengths: Any, colour: str, **style: Any) -> None:
        """Horizontal bars of one colour. They are one artist, which draws faster than many."""
        half = self.thickness / 2
        corners = [
            [(x, row - half), (x + length, row - half), (x + length, row + half), (x, row + half)]
            for row, x, length in zip(rows, starts, lengths, strict=True)
        ]
        if corners:
            shapes = PolyCollection(corners, facecolor=colour, linewidth=0, **style)
            self.ax.add_collection(shapes, autolim=False)

    def _x_ticks(
        self, places: Any, labels: Sequence[str], title: str, depth: float, rotation: int = 0
    ) -> None:
        title = wrap(title, self.span + 2 * min(self.left, self.right))
        self.pen.ticks("x", places, labels, rotation)
        self.bottom = depth + 2 * GAP
        self.pen.axis_title("x", title, self._offset_transform(0, -self.bottom))
        self.bottom += height(title)


def _round_ticks(low: float, high: float, most: int, whole: bool = False) -> Any:
    """Round numbers that cover a range in at most `most` steps."""
    locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1)
    return np.round(locator.tick_values(low, high), 12) + 0.0  # adding 0.0 turns -0.0 into 0.0


def _tick_label(form: str, value: float) -> str:
    """A number in the format `form`, where "%" means a chance as a percentage."""
    if "%" in form:
        return f"{100 * value:.6g}%"
    return form.format(value) if value else "0"
