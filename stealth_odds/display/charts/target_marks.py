"""A design target on a chart: a band for its range, and a mark on whatever misses it."""

from typing import Any

from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.display.drawing.canvas import Canvas
from stealth_odds.display.drawing.layout import Legend
from stealth_odds.display.palette import INK, LOSS
from stealth_odds.display.tables.labels import missed_rows, target_in_words

BAND_COLOUR = "#2e8b5738"  # see-through, so that it suits light and dark paper
BAND: dict[str, Any] = {"facecolor": BAND_COLOUR, "edgecolor": "none"}

_RING: dict[str, Any] = {
    "marker": "o",
    "markersize": 13,
    "markerfacecolor": "none",
    "markeredgecolor": LOSS,
    "markeredgewidth": 1.5,
    "linestyle": "none",
}


def draw_band(
    canvas: Canvas, result: AnalysisResult, column: str, *, upright: bool = False
) -> Legend:
    """Shades the target's range across a chart, or with `upright` outlines it over some bars."""
    if column not in result.wanted:
        return []
    ax, (low, high) = canvas.ax, result.wanted[column]
    style = dict(BAND)
    limits = {"xlim": ax.get_xlim(), "ylim": ax.get_ylim()}
    if upright:
        ax.axvspan(low, high, zorder=0, **style)
        ax.vlines([low, high], *limits["ylim"], colors=INK, linestyles="--", linewidth=1, zorder=2)
        style |= {"edgecolor": INK, "linestyle": "--"}
    else:
        ax.axhspan(low, high, zorder=0, **style)
    ax.set(**limits)  # a wide target must not stretch the scale
    return [(Patch(**style), f"target: {target_in_words(result, column)}")]


def ring_misses(canvas: Canvas, xs: Any, ys: Any, missed: Any) -> Legend:
    """Rings the points that miss."""
    if not missed.any():
        return []
    canvas.ax.plot(xs[missed], ys[missed], clip_on=False, **_RING)
    return [(Line2D([], [], **_RING), "misses the target")]


def outline_misses(
    canvas: Canvas, result: AnalysisResult, column: str, across: Any, down: Any
) -> Legend:
    """Outlines the cells of a heatmap that miss. `across` and `down` place each row."""
    if not (missed := missed_rows(result, column)).any():
        return []
    style: dict[str, Any] = {"facecolor": "none", "edgecolor": INK, "linewidth": 1.2}
    for x, y in zip(across[missed], down[missed], strict=True):
        canvas.ax.add_artist(Rectangle((x - 0.45, y - 0.45), 0.9, 0.9, **style))
    return [(Patch(**style), f"misses the target of {target_in_words(result, column)}")]
