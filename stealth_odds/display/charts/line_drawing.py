"""The drawing that line charts share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.display.charts.inputs import numbers, with_loot
from stealth_odds.display.charts.target_marks import RING_ROOM, draw_band, ring_misses
from stealth_odds.display.charts.titles import loot_note
from stealth_odds.display.drawing.canvas import Canvas
from stealth_odds.display.drawing.layout import Legend
from stealth_odds.display.drawing.lettering import SMALL, widest
from stealth_odds.display.palette import (
    INK,
    MOST_LINES,
    PAPER,
    PLAIN,
    Style,
    series_styles,
    system_styles,
)
from stealth_odds.display.tables.axes import Axis, axis_of, made_up_axis
from stealth_odds.display.tables.cells import chance_text
from stealth_odds.display.tables.labels import missed_rows
from stealth_odds.float_noise import SURE_DIGITS
from stealth_odds.words import amount, typed

_MOST_MARKERS = 25  # on one line
_MOST_TICKS = 12  # for an axis that has one for every value


def line_axis(result: AnalysisResult, others: Sequence[Axis]) -> Axis:
    """The axis that has a line for each value. A lone system still has its own colour."""
    if others:
        return others[0]
    system = result.system_column
    if system is not None and result.frame[system].nunique() == 1:
        return axis_of(result, system)
    return made_up_axis("", [""], np.zeros(len(result.frame), int))


def points_canvas(ax: Axes | None, changes: Any, title: str) -> Canvas:
    """A canvas whose y axis covers these changes, in percentage points, and zero."""
    canvas = Canvas(ax)
    low, high = min(changes.min(), 0), max(changes.max(), 0)
    canvas.y_scale(low, high if high - low > 0.1 else high + 1, title, "{:+g}")
    canvas.ax.axhline(0, color=INK, linewidth=0.8)
    return canvas


def chance_lines(
    ax: Axes | None,
    result: AnalysisResult,
    chance: str,
    along: Axis,
    others: Sequence[Axis],
    **style: Any,
) -> tuple[Canvas, Legend, str]:
    """Draws a chance or a mean `along` an axis, with a band for its 95% interval if it has one.

    Also gives a note on any loot.
    """
    values, ends = numbers(result, chance), result.interval(chance)
    bands = None if ends is None else result.frame[list(ends)].astype(float).to_numpy()
    canvas = Canvas(ax)
    # A rare degree would lie flat along the bottom of a full scale.
    top = 1 if chance == "hidden" else max(np.nanmax(values), 0.01)
    title, form = (result.heading(chance), "{:,g}") if chance in result.means else ("", "%")
    canvas.y_scale(0, top, title, form)
    lines, sampled = line_axis(result, others), result.sampled_rows(chance)
    texts = [chance_text(value, 0, each) for value, each in zip(values, sampled, strict=True)]
    texts = list(map(amount, values)) if chance in result.means else texts
    texts = with_loot(result, chance, texts)
    if sampled.any() and not sampled.all():  # the subtitle alone would not say which lines
        places = range(len(lines.labels))
        notes = [" (sampled)" if sampled[lines.places == at].any() else "" for at in places]
        labels = [lines.labels[at] + notes[at] for at in places]
        phrases = [lines.phrase(at) + notes[at] for at in places]
        lines = lines._replace(labels=labels, phrases=phrases)
    legend, is_written = draw_lines(canvas, values, along, lines, bands, **style), False
    if len(lines.values) == 1:
        legend, is_written = [], write_values(canvas, result, chance, along, texts)
    note = loot_note(result, chance, is_written=is_written)
    return canvas, [*legend, *mark_target(canvas, result, chance, along)], note


def mark_target(canvas: Canvas, result: AnalysisResult, column: str, along: Axis) -> Legend:
    """Shades the column's target, if it has one, and rings the points that miss it."""
    if column not in result.wanted:
        return []
    xs, values = _x_axis(canvas, along), numbers(result, column)
    band = draw_band(canvas, result, column)
    return [*band, *ring_misses(canvas, xs, values, missed_rows(result, column))]


def draw_lines(
    canvas: Canvas,
    values: Any,
    along: Axis,
    lines: Axis,
    bands: Any = None,
    styles: Sequence[Style] = (),
    **overrides: Any,
) -> Legend:
    """Draws the x axis and the lines, in `line_styles` unless others are given."""
    if len(lines.values) > MOST_LINES:
        canvas.refuse(
            f"{len(lines.values):,} lines are too many to tell apart: the limit is {MOST_LINES}. "
            "Keep fewer rows, or draw a heatmap."
        )
    xs = _x_axis(canvas, along)
    legend = []
    drawn: dict[bytes, str] = {}
    styles = styles or line_styles(lines)
    for line, (name, style) in enumerate(zip(lines.labels, styles, strict=False)):
        rows = np.flatnonzero(lines.places == line)
        rows = rows[xs[rows].argsort()]
        if np.isnan(values[rows]).all():
            continue  # the subtitle says that the degree does not apply
        looks: dict[str, Any] = style._asdict() | {"linewidth": 1.8, "markeredgecolor": PAPER}
        looks |= {"markersize": 10 if style.marker == "*" else 7, "markeredgewidth": 0.5}
        spacing: dict[str, Any] = {"markevery": -(-len(rows) // _MOST_MARKERS)}
        canvas.ax.plot(xs[rows], values[rows], label=name, **(looks | spacing | overrides))
        if bands is not None:
            canvas.ax.fill_between(xs[rows], *bands[rows].T, color=style.color, alpha=0.2, lw=0)
        stands_alone = lines.is_system or not lines.heading or name[:1].isupper()
        entry = name if stands_alone else lines.phrase(line)
        # A line that lies exactly on another would seem to be missing.
        shape = np.append(xs[rows], values[rows].round(SURE_DIGITS)).tobytes()
        first = drawn.setdefault(shape, name)
        if first != name:
            entry += f" (same as {first})"
        legend.append((Line2D([], [], **looks), entry))
    return legend


def line_styles(lines: Axis) -> list[Style]:
    """How the line for each value of an axis looks."""
    if lines.is_system:
        known = system_styles(map(str, lines.values))
        return [known[str(name)] for name in lines.values]
    return series_styles(len(lines.values)) if len(lines.values) > 1 else [PLAIN]


def write_values(
    canvas: Canvas, result: AnalysisResult, column: str, along: Axis, texts: Sequence[str]
) -> bool:
    """Writes each text over its point of a lone line, and says if there was room for them all."""
    xs, values = _x_axis(canvas, along), numbers(result, column)
    whole = np.ptp(canvas.ax.get_xlim())
    gap = np.diff(np.unique(xs)).min(initial=whole)
    if widest(texts, SMALL) + 4 >= gap / whole * canvas.span:
        return False
    up = RING_ROOM + 1 if missed_rows(result, column).any() else 6
    canvas.top += up + 6
    backing = {"facecolor": canvas.ax.get_facecolor(), "edgecolor": "none", "pad": 0.8}
    for x, value, text in zip(xs, values, texts, strict=True):
        if not np.isnan(value):
            canvas.write(x, value, text, up=up, va="bottom", bbox=backing)
    return True


def _x_axis(canvas: Canvas, along: Axis) -> Any:
    """Sets up the x axis, and gives each row's place along it."""
    if along.shows_cost:
        canvas.columns(along.ticks, along.ticks_heading, thin=along.numeric)
        return along.places
    if not along.numeric:
        # A long run of parties, as from solve, steps evenly, so some of its labels can be skipped.
        is_run = along.role is not None and len(along.values) > _MOST_TICKS
        canvas.columns(along.labels, along.heading, thin=is_run)
        return along.places
    spacing = np.diff(along.values)
    has_words = along.labels[0] != typed(along.values[0])  # such as "d4"
    if has_words or (len(along.values) <= _MOST_TICKS and np.allclose(spacing, spacing[:1])):
        canvas.columns(along.labels, along.heading, thin=True)
        return along.places
    low, high = along.values[0], along.values[-1]
    slack, whole = 0.04 * (high - low), all(float(each).is_integer() for each in along.values)
    canvas.x_scale(low - slack, high + slack, along.heading, whole=whole)
    return np.array(along.values)[along.places]
