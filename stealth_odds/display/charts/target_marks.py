"""A design target on a chart: a band for its range, and a mark on whatever misses it."""

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.display.drawing.canvas import Canvas
from stealth_odds.display.drawing.layout import Legend
from stealth_odds.display.palette import INK, LOSS, ON_DARK, ON_LIGHT
from stealth_odds.display.tables.labels import missed_rows, target_in_words

BAND_COLOUR = "#34a8624a"  # see-through, so that it suits light and dark paper
BAND: dict[str, Any] = {"facecolor": BAND_COLOUR, "edgecolor": "none"}

RING_ROOM = 8.0  # points from the middle of a ring to any label
OUTLINE_ROOM = 2.0  # points from the edge of an outlined cell to its figure

_RING: dict[str, Any] = {
    "marker": "o",
    "markersize": 12,
    "markerfacecolor": "none",
    "markeredgecolor": LOSS,
    "markeredgewidth": 1.5,
    "linestyle": "none",
}


def draw_band(canvas: Canvas, result: AnalysisResult, column: str) -> Legend:
    """Shades the target's range across a chart."""
    if column not in result.wanted:
        return []
    limits = {"xlim": canvas.ax.get_xlim(), "ylim": canvas.ax.get_ylim()}
    canvas.ax.axhspan(*result.wanted[column], zorder=0, **BAND)
    canvas.ax.set(**limits)  # a wide target must not stretch the scale
    return [(Patch(**BAND), f"target: {target_in_words(result, column)}")]


def mark_ends_on_bars(canvas: Canvas, result: AnalysisResult, column: str) -> Legend:
    """Marks both ends of the target on each bar, and keeps out of any label between the bars."""
    if column not in result.wanted:
        return []
    rows, half = np.arange(result.row_count), canvas.thickness / 2
    for end in result.wanted[column]:
        ends, tops, bottoms = np.full(len(rows), end), rows - half, rows + half
        for colour, width in (ON_DARK, 2.6), (ON_LIGHT, 1.2):  # two, to show on any bar
            canvas.ax.vlines(ends, tops, bottoms, colour, linewidth=width, clip_on=False, zorder=2)
    key = Line2D([], [], marker="|", markersize=11, markeredgewidth=1.4, linestyle="", color=INK)
    return [(key, f"target: {target_in_words(result, column)}")]


def clear_of_ends(
    result: AnalysisResult, column: str, start: float, end: float
) -> tuple[float, float]:
    """The longest stretch of a bar that neither end of the target crosses."""
    cuts = [each for each in result.wanted.get(column, ()) if start < each < end]
    return max(pairwise([start, *cuts, end]), key=lambda pair: pair[1] - pair[0])


def ring_misses(canvas: Canvas, xs: Any, ys: Any, missed: Any) -> Legend:
    """Rings the points that miss."""
    if not missed.any():
        return []
    canvas.ax.plot(xs[missed], ys[missed], clip_on=False, **_RING)
    return [(Line2D([], [], **_RING), "misses the target")]


def outline_misses(
    canvas: Canvas,
    result: AnalysisResult,
    column: str,
    across: Any,
    down: Any,
    cell: tuple[float, float],
) -> Legend:
    """Outlines the cells of a heatmap that miss, each at its place and `cell` points in size."""
    if not (missed := missed_rows(result, column)).any():
        return []
    style: dict[str, Any] = {"facecolor": "none", "linewidth": 1.2}
    wide, tall = (max(1 - 2 / side, 0.5) for side in cell)  # a point inside the cell's edge
    for x, y in zip(across[missed], down[missed], strict=True):
        corner = x - wide / 2, y - tall / 2
        canvas.ax.add_artist(Rectangle(corner, wide, tall, edgecolor=ON_LIGHT, **style))
    key = Patch(edgecolor=INK, **style)
    return [(key, f"misses the target of {target_in_words(result, column)}")]
