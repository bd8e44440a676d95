"""What each change would do, as bars either side of zero."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from stealth_odds.analysis.results.columns import MEANS, WORTH
from stealth_odds.analysis.results.read_frame import ESSENTIAL_COLUMNS
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.dice.roll import require_int
from stealth_odds.display.charts.inputs import (
    drawable,
    numbers,
    require_distinct_rows,
    which_chance,
)
from stealth_odds.display.charts.titles import chance_title, subtitle
from stealth_odds.display.drawing.canvas import MOST_ROWS, Canvas
from stealth_odds.display.drawing.lettering import SMALL, widest
from stealth_odds.display.palette import GAIN, INK, LOSS
from stealth_odds.display.tables.axes import axes_of, axis_of
from stealth_odds.display.tables.labels import costs, label
from stealth_odds.float_noise import SURE_DIGITS
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import plural, points, spaced

_DETAILS = ("direction", "standing", "in_force")


class Bar(NamedTuple):
    """One change, in words, and how far it moves the chance."""

    change: str
    points: float


@suggests_keywords
def levers(data: Any, *, top: int = 20, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws the changes that matter most, as bars either side of zero.

    A step up and a step down in one parameter share a row.

    Args:
        data: The table from `so.levers`.
        top: The most rows to draw. The subtitle counts the changes that are left out.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> table = so.levers(so.wod.Sneak(skill=7, observers=5))
        >>> len(so.charts.levers(table, top=3).get_yticklabels())
        3
    """
    result = drawable(data, "levers", ESSENTIAL_COLUMNS[Kind.LEVERS])
    top = require_int(top, "top", 1, MOST_ROWS)
    rows = _lever_rows(result)
    left_out = []
    if smaller := sum(len(bars) for _, bars in rows[top:]):
        left_out.append(plural(smaller, "smaller change"))
    if idle := int((numbers(result, result.change_column) == 0).sum()):
        left_out.append(f"{idle} with no effect")
    canvas = tornado(
        ax,
        [f"{name}: {' / '.join(bar.change for bar in bars)}" for name, bars in rows[:top]],
        [[bar.points for bar in bars] for _, bars in rows[:top]],
        _ranked_by(result),
    )
    note = f"Not drawn: {', and '.join(left_out)}" if left_out else ""
    return canvas.finish(title or "What each change is worth", subtitle(result, "", note))


@suggests_keywords
def rulings(data: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws how far each alternative to a ruling moves the chance of staying hidden.

    Args:
        data: The table from `so.rulings`.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> so.charts.rulings(so.rulings(so.fate.Hide(skill=2, observers=2))).get_title()
        'What ruling the other way would change'
    """
    result = drawable(data, "rulings", [*ESSENTIAL_COLUMNS[Kind.RULINGS], "in_force"])
    table = result.frame.assign(
        name=_names(result, "ruling", "value"), words=_with_costs(result, _labels(result, "value"))
    )
    table["value"] = _labels(result, "value")
    in_force, others = table[table["in_force"]], table[~table["in_force"]]
    now = dict(zip(in_force["name"], in_force["value"], strict=True))
    labels = [
        f"{name}: {words}" + (f" (now {now[name]})" if name in now else "")
        for name, words in zip(others["name"], others["words"], strict=True)
    ]
    canvas = tornado(ax, labels, [[change] for change in others["points"]], "hidden")
    fixed = len(now.keys() - set(others["name"]))
    note = f"Not drawn: {plural(fixed, 'ruling')} with no alternative" if fixed else ""
    title = title or "What ruling the other way would change"
    return canvas.finish(title, subtitle(result, "", note))


def _ranked_by(result: AnalysisResult) -> str:
    """The chance or the mean whose changes a table of levers has."""
    if result.change_column != "points":
        return result.change_column.removesuffix("_change")
    return which_chance(result, None) if result.chances else "hidden"


def _lever_rows(result: AnalysisResult) -> list[tuple[str, list[Bar]]]:
    """Each row's parameter and its one or two bars, longest first. A bar of 0 is left out."""
    changes = [str(change) for change in result.frame["change"]]
    words = _with_costs(
        result, (" ".join(map(spaced, each.split())) for each in _labels(result, "change"))
    )
    names, moves = _names(result, "parameter", "change"), numbers(result, result.change_column)
    groups: dict[tuple[str, str], list[Bar]] = {}
    for name, change, bar in zip(names, changes, map(Bar, words, moves), strict=True):
        is_step = change.startswith(("+", "-"))
        groups.setdefault((name, "" if is_step else change), []).append(bar)
    rows = []
    for (name, _), bars in groups.items():
        bars.sort(key=lambda bar: bar.points)
        paired = len(bars) == 2 and bars[0].points < 0 < bars[1].points
        rows += [(name, bars)] if paired else [(name, [bar]) for bar in bars if bar.points]
    return sorted(rows, key=lambda row: -max(round(abs(bar.points), SURE_DIGITS) for bar in row[1]))


def _labels(result: AnalysisResult, name: str) -> list[str]:
    return [label(result, name, each) for each in result.frame[name]]


def _with_costs(result: AnalysisResult, texts: Iterable[Any]) -> list[str]:
    """Each row's text, followed by what the row costs in the game's points, if it says."""
    return [
        f"{text} ({cost} in all)" if cost else str(text)
        for text, cost in zip_longest(texts, costs(result))
    ]


def _names(result: AnalysisResult, name: str, detail: str) -> list[str]:
    """Each row's name, after its label in any column that a user added to join several tables."""
    added = axes_of(result, skip=(name, detail, *_DETAILS))[0]
    own = axis_of(result, name)
    require_distinct_rows(result, [*added, own, axis_of(result, detail)])
    return [
        ", ".join([*(axis.labels[axis.places[row]] for axis in added), spaced(own.labels[place])])
        for row, place in enumerate(own.places)
    ]


def tornado(
    ax: Axes | None, labels: Sequence[str], rows: Sequence[Sequence[float]], chance: str
) -> Canvas:
    """Draws a row for each label, with bars that run left or right from zero."""
    canvas = Canvas(ax)
    canvas.rows(labels or ["nothing to change"], 19)
    places = np.array([place for place, row in enumerate(rows) for _ in row])
    moves = np.array([move for row in rows for move in row])
    texts = [points(move, 1) for move in moves]
    low, high = moves.min(initial=0), moves.max(initial=0)
    if high - low < 0.1:
        low, high = low - 1, high + 1
    # Each side that has figures needs room for them beyond its longest bar.
    room = min((widest(texts, SMALL) + 6) / canvas.span, 0.4)
    sides = [room if side.any() else 0 for side in (moves < 0, moves >= 0)]
    reach = (high - low) / (1 - sum(sides))
    unit = "" if chance in (*MEANS, WORTH) else ", in percentage points"
    meaning = f"Change in the {chance_title(chance).lower()}{unit}"
    canvas.x_scale(low - reach * sides[0], high + reach * sides[1], meaning, "{:+g}")
    canvas.pen.grid("x")
    canvas.ax.axvline(0, color=INK, linewidth=0.8, clip_on=False)
    for among, colour in ((moves > 0, GAIN), (moves < 0, LOSS)):
        canvas.bars(places[among], 0 * moves[among], moves[among], colour)
    for place, move, text in zip(places, moves, texts, strict=True):
        canvas.write(move, place, text, -3 if move < 0 else 3, ha="right" if move < 0 else "left")
    return canvas
