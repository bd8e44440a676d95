"""How checks end, as stacked bars."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.dice.outcomes import DEGREES
from stealth_odds.display.charts.inputs import drawable, numbers, require_distinct_rows, with_loot
from stealth_odds.display.charts.target_marks import clear_of_ends, mark_ends_on_bars
from stealth_odds.display.charts.titles import subtitle, unlabelled_cost
from stealth_odds.display.drawing.canvas import Canvas
from stealth_odds.display.drawing.lettering import SMALL, width
from stealth_odds.display.palette import DEGREE_COLOURS, INK, MUTED, ON_DARK, ON_LIGHT, PAPER, blend
from stealth_odds.display.tables.axes import Axis, axes_of
from stealth_odds.display.tables.cells import chance_text
from stealth_odds.display.tables.labels import missed_rows
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import listing, percent_outside

_HATCH = "///"
_OUTER = "dramatic_failure", "exceptional"  # the degrees that have dark colours


@suggests_keywords
def degrees(data: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws a bar for each row, split into its degrees from the best to the worst.

    A degree that is only our convention is hatched, and one that does not apply is left out.

    Args:
        data: A check, its odds, a sweep or a comparison, of up to 100 rows.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> so.charts.degrees(so.compare(["wod", "fate"])).get_title()
        'How the check ends, by system'
    """
    result = drawable(data, "degrees", DEGREES)
    frame, (axes, fixed) = result.frame, axes_of(result)
    require_distinct_rows(result, axes)
    colours = _band_colours(result)
    chances = {name: np.nan_to_num(numbers(result, name)) for name in {*DEGREES, *colours}}
    hidden = frame.get("hidden", chances["success"] + chances["exceptional"])
    sampled, ours = result.sampled_rows("success"), result.conventions_by_row()

    canvas = Canvas(ax)
    canvas.rows([_row_label(axes, row) for row in range(len(frame))], 26 if axes else 40)
    by_row = zip(hidden, sampled, strict=True)
    totals = [chance_text(chance, 1, is_sampled) for chance, is_sampled in by_row]
    if "hidden" in result.wanted:
        for row in np.flatnonzero(missed_rows(result, "hidden")).tolist():
            totals[row] = (
                f"missed: {percent_outside(frame['hidden'].iloc[row], *result.wanted['hidden'])}"
            )
    canvas.beside(
        with_loot(result, "hidden", totals), "hidden" + " (loot)" * ("loot" in result.means)
    )
    canvas.x_scale(0, 1, "", "%")
    start, hatched = np.zeros(len(frame)), False
    for name, colour in colours.items():
        chance = chances[name]
        marked = np.array([name in each for each in ours])
        for among, hatch in ((~marked, None), (marked, _HATCH)):
            rows = np.flatnonzero(among & (chance > 0))
            style = {"hatch": hatch, "edgecolor": blend((colour, PAPER), 0.55), "label": name}
            canvas.bars(rows, start[rows], chance[rows], colour, **style)
            hatched |= bool(hatch and len(rows))
        for row in np.flatnonzero(chance).tolist():
            text = chance_text(chance[row], 0, sampled[row])
            left, right = clear_of_ends(result, "hidden", start[row], start[row] + chance[row])
            if width(text, SMALL) + 4 < (right - left) * canvas.span:
                ink = ON_DARK if (result.columns[name].part_of or name) in _OUTER else ON_LIGHT
                backing = {"facecolor": colour, "edgecolor": "none", "pad": 1}
                canvas.write((left + right) / 2, row, text, color=ink, bbox=backing)
        start = start + chance

    legend: list[Any] = [
        (Patch(color=colour), result.heading(name))
        for name, colour in colours.items()
        if chances[name].any()
    ]
    if hatched:
        legend.append((Patch(facecolor=MUTED, edgecolor=PAPER, hatch=_HATCH), "our convention"))
    legend += mark_ends_on_bars(canvas, result, "hidden")
    by = f", by {listing(axis.heading for axis in axes)}" if axes else ""
    note = (
        "Hatched results are not in their game's rules: we add them, to compare games"
        if hatched
        else ""
    )
    about = subtitle(result, fixed, unlabelled_cost(result, axes), note)
    return canvas.finish(title or f"How the check ends{by}", about, legend)


def _band_colours(result: AnalysisResult) -> dict[str, str]:
    """The columns to draw, best first. A degree's own outcomes pale towards the middle of a bar."""
    colours: dict[str, str] = {}
    for degree, colour in DEGREE_COLOURS.items():
        parts = [name for name, each in result.columns.items() if each.part_of == degree][::-1]
        dark, pale = colour, blend((colour, PAPER), 0.6)
        if degree in _OUTER:
            dark, pale = blend((colour, INK), 0.55), colour
        ends = (dark, pale) if degree in ("exceptional", "success") else (pale, dark)
        shades = (blend(ends, share) for share in np.linspace(0, 1, len(parts)))
        colours |= dict(zip(parts, shades, strict=True)) or {degree: colour}
    return colours


def _row_label(axes: list[Axis], row: int) -> str:
    """A row's values. Each follows its axis's title, unless it could belong to no other axis."""
    several = sum(not axis.is_system for axis in axes) > 1
    parts = []
    for axis in axes:
        text = axis.labels[axis.places[row]]
        stands_alone = axis.is_system or (not several and isinstance(axis.values[0], str))
        parts.append(text if stands_alone else axis.phrase(axis.places[row]))
    return ", ".join(parts)
