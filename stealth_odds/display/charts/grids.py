"""Chances laid out in rows and columns."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from stealth_odds.display.charts.inputs import (
    drawable,
    named_axis,
    numbers,
    require_distinct_rows,
    which_chance,
    with_loot,
)
from stealth_odds.display.charts.target_marks import OUTLINE_ROOM, outline_misses
from stealth_odds.display.charts.titles import (
    chance_title,
    degree_notes,
    loot_note,
    subtitle,
    unlabelled_cost,
)
from stealth_odds.display.drawing.canvas import Canvas
from stealth_odds.display.drawing.lettering import SIZE, SMALL, widest
from stealth_odds.display.palette import MUTED, ON_LIGHT, PAPER, blend, scale_of, system_styles
from stealth_odds.display.tables.axes import axes_of, axis_of
from stealth_odds.display.tables.cells import chance_text
from stealth_odds.display.tables.labels import missed_rows
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import percent

_MOST_FIGURES = 300
_MATCHES = {
    "underdog": ("<", "underdog: a tier below the guard"),
    "even_match": ("o", "even match"),
    "favourite": (">", "favourite: a tier above"),
}


@suggests_keywords
def heatmap(
    data: Any,
    x: str | None = None,
    *,
    chance: str | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Draws a chance over two axes as shaded cells, with their figures if there is room.

    Args:
        data: A sweep or a comparison in which two axes vary.
        x: The axis that runs across. By default, the second.
        chance: A degree to draw in place of `hidden`.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> table = so.sweep(so.wod.Sneak(skill=5), skill=range(1, 9), observers=range(1, 9))
        >>> so.charts.heatmap(table, x="skill").get_ylabel()
        "guard's rating"
    """
    result = drawable(data, "heatmap")
    chance = which_chance(result, chance)
    axes, fixed = axes_of(result)
    require_distinct_rows(result, axes, 2)
    if len(axes) < 2:
        raise InputError(
            "A heatmap needs two axes that vary, as in "
            "sweep(check, skill=range(1, 11), observers=range(1, 11))."
        )
    across = named_axis(axes, x, axes[0] if axes[0].numeric and not axes[1].numeric else axes[1])
    down = axes[0] if across is axes[1] else axes[1]
    values, count = numbers(result, chance), len(down.values)
    cells = np.full((count, len(across.values)), np.nan)
    cells[down.places, across.places] = values

    canvas = Canvas(ax)
    if down.numeric:
        canvas.height = min(max(22 * count, 66), 0.8 * canvas.width)
        every = math.ceil(1.4 * SIZE * count / canvas.room)
        canvas.y_ticks(range(0, count, every), down.labels[::every], down.heading)
    else:
        canvas.side_labels(down.labels, 24, "" if down.is_system else down.heading)
    canvas.columns(across.labels, across.heading, thin=across.numeric)
    scale = scale_of(chance)
    colours = LinearSegmentedColormap.from_list("chance", scale)
    canvas.ax.imshow(cells, colours, vmin=0, vmax=1, aspect="auto", interpolation="none")
    canvas.ax.set_ylim(count - 0.5, -0.5)

    texts, note = [], ""
    if len(values) <= _MOST_FIGURES and canvas.room / count > 1.3 * SMALL:
        marked = zip(values, result.sampled_rows(chance), strict=True)
        texts = [chance_text(value, 0, sampled) for value, sampled in marked]
    cell = canvas.span / len(across.values), canvas.room / count
    room = cell[0] - (2 * OUTLINE_ROOM if missed_rows(result, chance).any() else 3)
    has_room_for_loot = bool(texts) and widest(with_loot(result, chance, texts), SMALL) <= room
    if has_room_for_loot:
        texts = with_loot(result, chance, texts)
    if widest(texts, SMALL) > room:
        texts, note = [text.replace("%", "") for text in texts], "Figures are percentages"
    if texts and widest(texts, SMALL) <= room:
        for column, row, text in zip(across.places, down.places, texts, strict=True):
            canvas.write(column, row, text, color=ON_LIGHT)
        legend: list[Any] = []
    else:
        keys = np.linspace(0, 1, 5)
        legend, note = [(Patch(color=blend(scale, key)), f"{key:.0%}") for key in keys], ""
    legend += outline_misses(canvas, result, chance, across.places, down.places, cell)
    title = title or f"{chance_title(chance)}, by {down.heading} and {across.heading}"
    loot = loot_note(result, chance, is_written=has_room_for_loot)
    notes = note, loot, unlabelled_cost(result, axes), degree_notes(result, chance)
    return canvas.finish(title, subtitle(result, fixed, *notes), legend)


@suggests_keywords
def profile(data: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws each system's chance of staying hidden as the underdog, evenly and as the favourite.

    Args:
        data: The table from `so.profile`.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> so.charts.profile(so.profile(["wod", "fate"])).get_title()
        'How much a tier decides, by system'
    """
    result = drawable(data, "profile", ["system", *_MATCHES])
    frame, systems = result.frame, axis_of(result, "system")
    require_distinct_rows(result, [systems])
    styles = system_styles(map(str, systems.values))
    canvas = Canvas(ax)
    canvas.rows(systems.labels, 30)
    canvas.beside([percent(each, 1) for each in frame["even_match"]], "even")
    canvas.x_scale(-0.02, 1.02, chance_title("hidden"), "%")
    canvas.pen.grid("x")
    rows = np.column_stack([numbers(result, name) for name in _MATCHES])
    for row, (name, chances) in enumerate(zip(systems.values, rows, strict=True)):
        colour = styles[str(name)].color
        canvas.ax.plot(
            [np.nanmin(chances), np.nanmax(chances)], [row, row], color=colour, linewidth=2.5
        )
        for chance, (marker, _) in zip(chances, _MATCHES.values(), strict=True):
            canvas.ax.plot(chance, row, marker, color=colour, markersize=10, markeredgecolor=PAPER)
    legend = [
        (Line2D([], [], marker=marker, color=MUTED, linestyle="none", markersize=7), meaning)
        for marker, meaning in _MATCHES.values()
    ]
    about = subtitle(result, "", "The longer the line, the more a tier matters")
    return canvas.finish(title or "How much a tier decides, by system", about, legend)
