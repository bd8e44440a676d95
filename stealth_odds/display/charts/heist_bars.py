"""A heist's stages and routes, and a crew's members, with a bar for each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from stealth_odds.analysis.results.columns import WORTH
from stealth_odds.analysis.results.read_frame import ESSENTIAL_COLUMNS
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.analysis.routes import NO_CHOICE, THEN
from stealth_odds.display.charts.changes import tornado
from stealth_odds.display.charts.inputs import drawable, numbers, require_distinct_rows, with_loot
from stealth_odds.display.charts.titles import subtitle
from stealth_odds.display.drawing.canvas import Canvas
from stealth_odds.display.drawing.layout import Legend
from stealth_odds.display.palette import DEGREE_COLOURS, GAIN, LOSS
from stealth_odds.display.tables.axes import axes_of, axis_of
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import listing, percent, points

_PALE = DEGREE_COLOURS["success"]
_SHORT_ROUTE = 4  # stages


@suggests_keywords
def stages(data: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws how often the crew reaches each stage, and how often it is caught there.

    Args:
        data: The table from `so.stages`, even one that you have filtered or joined to another.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> job = so.Heist([so.Stage("yard", so.fate.Hide(skill=3, observers=2))])
        >>> so.charts.stages(so.stages(job)).get_title()
        'Where the crew is caught'
    """
    result = drawable(data, "stages", ESSENTIAL_COLUMNS[Kind.STAGES])
    reached, caught = numbers(result, "reached"), numbers(result, "caught")
    canvas = chance_rows(
        ax, _labels(result, "stage"), [percent(each, 1) for each in caught], "caught"
    )
    legend = stack(canvas, (reached - caught, _PALE, "goes on"), (caught, LOSS, "caught"))
    return canvas.finish(title or "Where the crew is caught", subtitle(result, ""), legend)


@suggests_keywords
def routes(data: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws each route's odds if the crew had to take it. Those that it uses when free are dark.

    Args:
        data: The table from `so.routes`.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> job = so.Heist([so.Stage("yard", so.fate.Hide(skill=3, observers=2))])
        >>> so.charts.routes(so.routes(job)).get_title()
        'Chance of getting away, if the crew must take one route'
    """
    result = drawable(data, "routes", ESSENTIAL_COLUMNS[Kind.ROUTES], gaps=["hidden"])
    if any(is_a_choice := [route != NO_CHOICE for route in result.values("route")]):
        result = result.with_rows(is_a_choice)
    hidden = numbers(result, "hidden", may_have_gaps=True)
    shortened, note = _without_shared_stages(result)
    canvas = chance_rows(ax, _labels(shortened, "route"), *odds_and_loot(result))
    hidden, used = np.nan_to_num(hidden), numbers(result, "escapes") > 0
    legend = stack(
        canvas,
        (hidden * used, GAIN, "used, given the choice"),
        (hidden * ~used, _PALE, "never chosen"),
    )
    title = title or "Chance of getting away, if the crew must take one route"
    return canvas.finish(title, subtitle(result, "", note), legend)


@suggests_keywords
def weak_links(data: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws the crew's odds as they stand, and what they would gain if a member were never seen.

    Args:
        data: The table from `so.weak_links`.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> scene = so.Scene(so.fate.Hide(skill=3, observers=1), party={"Ann": 4, "Bo": 1})
        >>> so.charts.weak_links(so.weak_links(scene)).get_title()
        'Who gives the crew away'
    """
    result = drawable(data, "weak_links", ESSENTIAL_COLUMNS[Kind.WEAK_LINKS])
    after, gains = numbers(result, "if_never_seen"), numbers(result, "points")
    labels = _labels(result, "member")
    title = title or "Who gives the crew away"
    if result.change_column != "points":  # with loot, the crew may then risk more
        odds = with_loot(result, "if_never_seen", [percent(each, 0) for each in after])
        canvas = tornado(
            ax,
            [f"{name}: {text}" for name, text in zip(labels, odds, strict=True)],
            [[change] for change in numbers(result, result.change_column)],
            WORTH,
        )
        note = "After each name are the crew's chance and mean loot if that member were never seen"
        return canvas.finish(title, subtitle(result, "", note))
    if "noticed" in result.columns:
        labels = [
            f"{name} ({'no roll' if np.isnan(chance) else f'noticed {percent(chance, 0)}'})"
            for name, chance in zip(
                labels, numbers(result, "noticed", may_have_gaps=True), strict=True
            )
        ]
    texts = with_loot(result, "if_never_seen", [points(gain, 1) for gain in gains])
    canvas = chance_rows(ax, labels, texts, "gain (loot)" if "loot" in result.means else "gain")
    legend = stack(
        canvas,
        (after - gains / 100, _PALE, "the crew stays hidden"),
        (gains / 100, GAIN, "and would, if this member were never seen"),
    )
    about = subtitle(result, "", "Gains are in percentage points")
    return canvas.finish(title, about, legend)


def odds_and_loot(result: AnalysisResult) -> tuple[list[str], str]:
    """Each row's `hidden` as text, with its mean loot if the heist has any, and their heading."""
    hidden = numbers(result, "hidden", may_have_gaps=True)
    texts = ["closed" if np.isnan(each) else percent(each, 1) for each in hidden]
    both = np.where(np.isnan(hidden), texts, with_loot(result, "hidden", texts)).tolist()
    return both, "hidden (loot)" if "loot" in result.means else "hidden"


def _without_shared_stages(result: AnalysisResult) -> tuple[AnalysisResult, str]:
    """Long routes by only the stages in which they differ, and a sentence that names the rest."""
    routes = [str(route).split(THEN) for route in result.frame["route"]]
    shared = [stage for stage in routes[0] if all(stage in route for route in routes)]
    if max(map(len, routes)) <= _SHORT_ROUTE or not shared or len(routes) == 1:
        return result, ""
    own = [THEN.join(stage for stage in route if stage not in shared) for route in routes]
    frame = result.frame.assign(route=[each or "no other stage" for each in own])
    return result.with_frame(frame), f"Every route also has {listing(shared)}"


def _labels(result: AnalysisResult, name: str) -> list[str]:
    """Each row's name, after its label in any column that a user added to join several tables."""
    added, own = axes_of(result, skip=(name, "can_spend"))[0], axis_of(result, name)
    require_distinct_rows(result, [*added, own])
    return [
        ", ".join([*(axis.phrase(axis.places[row]) for axis in added), own.labels[place]])
        for row, place in enumerate(own.places)
    ]


def chance_rows(
    ax: Axes | None, labels: Sequence[str], figures: Sequence[str], heading: str
) -> Canvas:
    """A row for each label, on a scale of chances, with a column of figures beside it."""
    canvas = Canvas(ax)
    canvas.rows(labels, 24)
    canvas.thickness = min(canvas.thickness, 18 * len(labels) / canvas.height)
    canvas.beside(figures, heading)
    canvas.x_scale(0, 1, "", "%")
    canvas.pen.grid("x")
    return canvas


def stack(canvas: Canvas, *parts: tuple[Any, str, str]) -> Legend:
    """Draws each part's lengths in its colour, end to end, and gives their legend."""
    start = np.zeros(len(parts[0][0]))
    for lengths, colour, name in parts:
        canvas.bars(range(len(start)), start, lengths, colour, label=name)
        start = start + lengths
    return [(Patch(color=colour), name) for lengths, colour, name in parts if lengths.any()]
