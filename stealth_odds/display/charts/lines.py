"""A figure against an axis, with a line for each system or each value of another axis."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from stealth_odds.analysis.results.as_result import as_result, survival_result
from stealth_odds.analysis.results.columns import (
    EXTRA_GUARDS,
    WORTH,
    Unit,
    chance_of,
    guards_column,
)
from stealth_odds.analysis.results.read_frame import ESSENTIAL_COLUMNS
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.checks.challenge import Challenge
from stealth_odds.display.charts.inputs import (
    drawable,
    main_axis,
    named_axis,
    numbers,
    require_distinct_rows,
    which_chance,
    which_figure,
)
from stealth_odds.display.charts.line_drawing import (
    chance_lines,
    draw_lines,
    line_axis,
    mark_target,
    points_canvas,
    write_values,
)
from stealth_odds.display.charts.titles import (
    chance_title,
    degree_notes,
    sentences,
    subtitle,
    unlabelled_cost,
)
from stealth_odds.display.palette import MUTED
from stealth_odds.display.tables.axes import axes_of, axis_of, made_up_axis, with_costs
from stealth_odds.display.tables.labels import describe, label
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import points


@suggests_keywords
def curves(
    data: Any,
    x: str | None = None,
    *,
    chance: str | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Draws a chance against one axis, with a line for each value of another.

    Args:
        data: A sweep or a comparison in which one or two axes vary. Sampled chances get bands
            for their 95% intervals.
        x: The axis along the bottom. By default, the longest one that has an order.
        chance: What to draw in place of `hidden`: a degree, or a heist's `loot` or `rolls`.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> table = so.sweep(so.wod.Sneak(skill=5), skill=range(1, 9), observers=[3, 5])
        >>> len(so.charts.curves(table, chance="exceptional").lines)
        2
    """
    result = drawable(data, "curves")
    chance = which_figure(result, chance)
    axes, fixed = axes_of(result)
    require_distinct_rows(result, axes, 2)
    if not axes:
        raise InputError("Curves need an axis that varies, as in sweep(check, skill=range(1, 11)).")
    along = named_axis(axes, x, main_axis(axes))
    others = [axis for axis in axes if axis is not along]
    canvas, legend, loot = chance_lines(ax, result, chance, along, others)
    bands = "Bands are 95% intervals" if result.interval(chance) else ""
    notes = loot, bands, unlabelled_cost(result, axes), degree_notes(result, chance)
    title = title or f"{chance_title(chance)}, by {along.heading}"
    return canvas.finish(title, subtitle(result, fixed, *notes), legend)


@suggests_keywords
def survival(data: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws the chance of being still hidden after each step.

    Args:
        data: A check or scene that runs over time, or the table from its `survival()`.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> so.charts.survival(so.Scene(so.fate.Hide(skill=3, observers=2), legs=4)).get_title()
        'Chance of being still hidden, step by step'
    """
    data = survival_result(data) if isinstance(data, Challenge) else data
    result = drawable(data, "survival", ESSENTIAL_COLUMNS[Kind.SURVIVAL])
    others, fixed = axes_of(result, skip=("step", "after"))
    along, after = axis_of(result, "step"), result.frame["after"]
    require_distinct_rows(result, [along, *others], 2)
    names = dict(zip(along.places.tolist(), map(str, after), strict=True))
    if [names[place] for place in along.places] == list(after):  # every line names its steps alike
        along = along._replace(heading="after", labels=[names[place] for place in sorted(names)])
    canvas, legend, _ = chance_lines(ax, result, "hidden", along, others)
    canvas.ax.axhline(0.5, color=MUTED, linewidth=0.8, linestyle=":")
    title = title or "Chance of being still hidden, step by step"
    return canvas.finish(title, subtitle(result, fixed), legend)


@suggests_keywords
def worth(data: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws what one change adds to the chance of staying hidden, at each rating.

    Args:
        data: The table from `so.worth`, or several joined with a column that tells them apart.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> so.charts.worth(so.worth(so.wod.Sneak(skill=7, observers=5), "rote")).get_xlabel()
        "sneak's rating"
    """
    result = drawable(data, "worth", ESSENTIAL_COLUMNS[Kind.WORTH])
    others, fixed = axes_of(result, skip=("skill",))
    along, changes = axis_of(result, "skill"), numbers(result, result.change_column)
    is_worth = result.change_column != "points"
    require_distinct_rows(result, [along, *others], 2)
    canvas = points_canvas(ax, changes, f"Change in {'worth' if is_worth else 'percentage points'}")
    texts = [points(change, 1) for change in changes]
    lines = line_axis(result, others)
    legend = draw_lines(canvas, changes, along, lines)
    if len(lines.values) == 1:
        legend = []
        write_values(canvas, result, result.change_column, along, texts)
    legend = [*legend, *mark_target(canvas, result, result.change_column, along)]
    title = title or f"What the change adds to {chance_of(WORTH if is_worth else 'hidden')}"
    return canvas.finish(title, subtitle(result, fixed), legend)


@suggests_keywords
def drift(data: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws how far each match from `convert` strays from the original as guards are added.

    Args:
        data: The table from `so.convert`.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> so.charts.drift(so.convert(so.wod.Sneak(skill=7, observers=5), "fate")).get_xlabel()
        'guards added'
    """
    result = drawable(data, "drift", ESSENTIAL_COLUMNS[Kind.CONVERT])
    frame, matches = result.frame, len(result.frame)
    steps = {"error_points": "none"} | {
        guards_column(extra): f"+{extra}" for extra in EXTRA_GUARDS if guards_column(extra) in frame
    }
    errors = np.concatenate([numbers(result, step) for step in steps])
    sides = [side for side in ("skill", "observers") if side in frame]
    names = []
    for row in frame.to_dict("records"):
        parts = [describe(result, side, row[side]) for side in sides]
        if frame["system"].nunique() > 1 or not sides:
            parts.insert(0, label(result, "system", row["system"]))
        names.append(", ".join(parts))
    along = made_up_axis("guards added", [*steps.values()], np.arange(len(steps)).repeat(matches))
    lines = made_up_axis("", names, np.tile(np.arange(matches), len(steps)))
    canvas = points_canvas(ax, errors, "Error in percentage points")
    legend = draw_lines(canvas, errors, along, lines)
    about = subtitle(result, "", "Above zero, the match is easier for the sneak")
    shown = "drift as guards are added" if len(steps) > 1 else "differ from the original"
    return canvas.finish(title or f"How the matches {shown}", about, legend)


@suggests_keywords
def solve(data: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws the values that `solve` found, beside the target that they meet.

    Args:
        data: The table from `so.solve`.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> so.charts.solve(so.solve(so.wod.Sneak(skill=7, observers=5), "skill", 0.75)).get_title()
        "What meets the target, by sneak's rating"
    """
    result = as_result(data)
    if result.frame.empty:
        raise InputError(sentences("There is nothing to draw", result.summary))
    solved_for = next(iter(result.names(Unit.LABEL, Unit.SYSTEM)), None)
    if solved_for is None:
        raise InputError("The solve chart needs the column of the parameter that was solved for.")
    chance, along = solved_figure(result), with_costs(result, axis_of(result, solved_for))
    others, fixed = axes_of(result, skip=[solved_for])
    require_distinct_rows(result, [along, *others], 2)
    style: dict[str, Any] = {"linestyle": "none", "markevery": 1}
    canvas, legend, loot = chance_lines(ax, result, chance, along, others, **style)
    if result.target is not None:
        line = canvas.ax.axhline(result.target, color=MUTED, linewidth=1, linestyle="--")
        target = f"{result.target:,g}" if chance in result.means else f"{100 * result.target:g}%"
        legend = [*legend, (line, f"target: {target}")]
    title = title or f"What meets the target, by {along.heading}"
    return canvas.finish(title, subtitle(result, fixed, loot), legend)


def solved_figure(result: AnalysisResult) -> str:
    """What a table from `solve` is about: the first of its chances and means."""
    first = next((name for name in result.columns if name in (*result.chances, *result.means)), "")
    return first if first in result.means else which_chance(result, None)
