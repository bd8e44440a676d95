"""Small multiples: a table of three or more axes, as many small charts on one scale."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.display.charts.inputs import (
    drawable,
    main_axis,
    named_axis,
    numbers,
    require_distinct_rows,
    which_chance,
)
from stealth_odds.display.charts.line_drawing import line_axis, line_styles
from stealth_odds.display.charts.target_marks import BAND, RING_ROOM, ring_misses
from stealth_odds.display.charts.titles import (
    chance_title,
    degree_notes,
    loot_note,
    subtitle,
    unlabelled_cost,
)
from stealth_odds.display.drawing.canvas import Canvas
from stealth_odds.display.drawing.layout import GAP, Legend
from stealth_odds.display.drawing.lettering import SMALL, height, widest, wrap
from stealth_odds.display.palette import GRID, INK, MOST_LINES, MUTED, PAPER
from stealth_odds.display.tables.axes import Axis, axes_of
from stealth_odds.display.tables.labels import missed_rows, target_in_words
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords

MOST_PANELS = 100

_NARROWEST, _TALL, _GUTTER = 84, 72, 14  # a panel's lines, and the room between two, in points
_MOST_MARKERS = 12  # on one line


@suggests_keywords
def small_multiples(
    data: Any,
    x: str | None = None,
    *,
    lines: str | None = None,
    chance: str | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Draws a chance over three or more axes, as small line charts that share their scales.

    One axis runs along the bottom and one has a line for each value. There is a small chart for
    each combination of the others.

    Args:
        data: A sweep, a case grid or a comparison in which three or more axes vary.
        x: The axis along the bottom. By default, the longest one that has an order.
        lines: The axis with a line for each value. By default the systems, or else the longest
            other axis whose lines can be told apart.
        chance: A degree to draw in place of `hidden`.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on, which holds all of the small charts.

    Example:
        >>> sneak = so.wod.Sneak(skill=5)
        >>> table = so.sweep(sneak, skill=range(1, 9), observers=[3, 5, 7], rote=[False, True])
        >>> len(so.charts.small_multiples(table).lines)
        6
    """
    result = drawable(data, "small multiples")
    chance = which_chance(result, chance)
    axes, fixed = axes_of(result)
    require_distinct_rows(result, axes)
    if len(axes) < 3:
        raise InputError(
            "Small multiples need three or more axes that vary. so.plot picks the chart that "
            "suits a table."
        )
    along = named_axis(axes, x, main_axis([each for each in axes if each.name != lines]))
    others = [axis for axis in axes if axis is not along]
    by_line = named_axis(others, lines, max(others, key=_suits_lines))
    if len(by_line.values) > MOST_LINES:
        if lines is not None:
            raise InputError(f"{lines} has too many values for lines: the limit is {MOST_LINES}.")
        by_line = line_axis(result, [])
    by_panel = [axis for axis in others if axis is not by_line]
    places = np.column_stack([axis.places for axis in by_panel])
    panels, panel_of_row = np.unique(places, axis=0, return_inverse=True)
    if len(panels) > MOST_PANELS:
        raise InputError(
            f"{len(panels):,} small charts are too many to draw: the limit is {MOST_PANELS}. Keep "
            "fewer rows, as with frame.query(...), or make a live page of them all with so.share."
        )
    values = numbers(result, chance)
    # A rare degree would lie flat along the bottom of a full scale.
    top = 1.0 if chance == "hidden" else max(math.ceil(np.nanmax(values) * 50), 1) / 50

    canvas = Canvas(ax)
    names = [[_named(axis, at) for axis, at in zip(by_panel, each, strict=True)] for each in panels]
    gap = RING_ROOM if missed_rows(result, chance).any() else GAP
    grid = _Grid(canvas, names, len(by_panel[-1].values), along, top, gap)
    xs, ys = grid.points(panel_of_row.ravel(), values / top)
    legend = _draw_lines(canvas, xs, ys, panel_of_row.ravel(), by_line, len(along.values))
    if chance in result.wanted:
        band = grid.shade(canvas, *(min(end / top, 1) for end in result.wanted[chance]))
        legend = [*legend, (band, f"target: {target_in_words(result, chance)}")]
        legend += ring_misses(canvas, xs, ys, missed_rows(result, chance))
    loot = loot_note(result, chance, is_written=False)
    notes = loot, unlabelled_cost(result, axes), degree_notes(result, chance)
    title = title or f"{chance_title(chance)}, by {along.heading}"
    return canvas.finish(title, subtitle(result, fixed, *notes), legend)


def within_panels(result: AnalysisResult, most: int, start: Mapping[str, Any]) -> AnalysisResult:
    """The rows that `most` small charts can show. An axis that does not fit is held at `start`."""
    axes, _ = axes_of(result)
    if len(axes) < 3:
        return result
    others = [axis for axis in axes if axis is not main_axis(axes)]
    by_line = max(others, key=_suits_lines)
    kept, panels = np.ones(len(result.frame), bool), 1
    for axis in others:
        if axis is by_line and len(axis.values) <= MOST_LINES:
            continue
        if panels * len(axis.values) <= most:
            panels *= len(axis.values)
            continue
        places = np.unique(axis.places[kept]).tolist()
        wanted = [at for at in places if axis.values[at] == start.get(axis.name)]
        kept &= axis.places == (wanted or places)[0]
    return result.with_rows(kept)


def _suits_lines(axis: Axis) -> tuple[bool, bool, int]:
    return len(axis.values) <= MOST_LINES, axis.is_system, len(axis.values)


def _named(axis: Axis, place: int) -> str:
    return axis.labels[place] if axis.is_system else f"{axis.heading}: {axis.labels[place]}"


class _Grid:
    """Draws the panels' names, scales and grid lines on one Axes, whose units are points."""

    def __init__(
        self,
        canvas: Canvas,
        names: Sequence[Sequence[str]],
        run: int,
        along: Axis,
        top: float,
        gap: float,
    ) -> None:
        """`run` is how many panels in a row differ only in their last name. `gap` is to a label."""
        levels = {share: f"{100 * top * share:g}%" for share in (0, 0.5, 1)}
        canvas.left, canvas.right = widest(levels.values(), SMALL) + GAP, 0
        most = max(1, int((canvas.span + _GUTTER) / (_NARROWEST + _GUTTER)))
        columns = _column_count(len(names), run, most)
        self._wide = (canvas.span + _GUTTER) / columns - _GUTTER
        self._along = along
        titles = ["\n".join(wrap(name, self._wide, SMALL) for name in each) for each in names]
        ticks, on_end = self._ticks()
        texts = list(ticks.values())
        above = max(height(title, SMALL) for title in titles) + gap
        below = (widest(texts, SMALL) if on_end else height("0", SMALL)) + gap + 2 * GAP
        pitch = above + _TALL + below
        canvas.row_count = math.ceil(len(names) / columns)
        canvas.height = canvas.row_count * pitch
        rows, across = np.divmod(np.arange(len(names)), columns)
        self._lefts = across * (self._wide + _GUTTER)
        self._bottoms = canvas.height - rows * pitch - above - _TALL

        rules = []
        for title, left, bottom in zip(titles, self._lefts, self._bottoms, strict=True):
            canvas.write(left, bottom + _TALL, title, up=gap, ha="left", va="bottom", color=INK)
            for share, text in levels.items():
                level = bottom + share * _TALL
                rules.append([(left, level), (left + self._wide, level)])
                if left == 0:
                    canvas.write(0, level, text, right=-GAP, ha="right", color=MUTED)
            for x, text in ticks.items():
                style: dict[str, Any] = {"va": "top", "color": MUTED, "rotation": 90 * on_end}
                canvas.write(left + x, bottom, text, up=-gap, **style)
        canvas.ax.add_collection(LineCollection(rules, colors=GRID, linewidths=0.8, zorder=0))
        canvas.ax.set(xlim=(0, canvas.span), ylim=(0, canvas.height), xticks=[], yticks=[])
        name = wrap(along.ticks_heading, canvas.span, SMALL)
        canvas.write(canvas.span / 2, 0, name, va="top", color=MUTED)
        canvas.bottom = height(name, SMALL)

    def points(self, panels: Any, shares: Any) -> tuple[Any, Any]:
        """Where each row goes, from its panel and its share of the full scale."""
        xs = self._lefts[panels] + self._xs()[self._along.places]
        return xs, self._bottoms[panels] + _TALL * shares

    def shade(self, canvas: Canvas, low: float, high: float) -> Patch:
        """Shades each panel between two shares of the full scale, and gives a legend's key."""
        for left, bottom in zip(self._lefts, self._bottoms, strict=True):
            corner, tall = (left, bottom + low * _TALL), (high - low) * _TALL
            canvas.ax.add_artist(Rectangle(corner, self._wide, tall, zorder=0, **BAND))
        return Patch(**BAND)

    def _xs(self) -> Any:
        """Each value's distance from its panel's left edge."""
        along = self._along
        at = np.array(along.values if along.numeric else range(len(along.values)), float)
        return GAP + (at - at[0]) / (at[-1] - at[0]) * (self._wide - 2 * GAP)

    def _ticks(self) -> tuple[dict[float, str], bool]:
        """The labels that fit under a panel, by their x, and whether they are turned on end."""
        along, xs = self._along, self._xs()
        labels = [wrap(each, 110, SMALL) for each in along.ticks]
        on_end = widest(labels, SMALL) > (_GUTTER + GAP if along.numeric else 0) + GAP
        needed = (
            max(height(each, SMALL) for each in labels) if on_end else widest(labels, SMALL) + 6
        )
        ticks, last = {}, -math.inf
        for x, text in zip(xs, labels, strict=True):
            if x - last >= needed:
                ticks[x], last = text, x
        return ticks, on_end


def _column_count(panels: int, run: int, most: int) -> int:
    """How many panels go side by side: whole runs if they fit, so that a column has one value."""
    if run <= most:
        return min(panels, most // run * run)
    return math.ceil(run / math.ceil(run / most))


def _draw_lines(canvas: Canvas, xs: Any, ys: Any, panels: Any, lines: Axis, length: int) -> Legend:
    legend = []
    for line, style in enumerate(line_styles(lines)):
        looks: dict[str, Any] = style._asdict() | {"linewidth": 1.3, "markeredgecolor": PAPER}
        looks |= {"markersize": 7 if style.marker == "*" else 4.5, "markeredgewidth": 0.3}
        every = math.ceil(length / _MOST_MARKERS)
        in_line = np.flatnonzero(lines.places == line)
        for panel in np.unique(panels[in_line]):
            rows = in_line[panels[in_line] == panel]
            rows = rows[xs[rows].argsort()]
            canvas.ax.plot(xs[rows], ys[rows], markevery=every, clip_on=False, **looks)
        if len(lines.values) > 1 and not np.isnan(ys[in_line]).all():
            legend.append((Line2D([], [], **looks), _named(lines, line)))
    return legend
