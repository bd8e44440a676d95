"""The dice themselves: a roll's distribution, and the sampler beside the exact engine."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from numpy.typing import NDArray

from stealth_odds.analysis.results.read_frame import ESSENTIAL_COLUMNS
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.checks.challenge import Challenge
from stealth_odds.dice.distribution import Distribution
from stealth_odds.dice.grouping import Floats
from stealth_odds.display.charts.inputs import drawable, numbers, require_distinct_rows
from stealth_odds.display.charts.line_drawing import draw_lines
from stealth_odds.display.charts.titles import sentences
from stealth_odds.display.drawing.canvas import Canvas
from stealth_odds.display.drawing.lettering import SMALL, widest
from stealth_odds.display.palette import DISTINCT_STYLES, GAIN, INK, LOSS
from stealth_odds.display.tables.axes import axis_of
from stealth_odds.display.tables.labels import sampling_note
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import choose, percent

_VIEWS = {
    "exactly": "Chance of rolling each value",
    "at_least": "Chance of rolling at least each value",
    "at_most": "Chance of rolling at most each value",
}
_TAIL = 5e-4  # a bar this short cannot be seen
_MOST_LARGE_MARKERS = 40  # across a chart
_USUAL, _FARTHEST = 1.96, 10.0  # in standard errors


@suggests_keywords
def distribution(
    data: Any, show: str = "exactly", *, ax: Axes | None = None, title: str | None = None
) -> Axes:
    """Draws the chance of each value of a roll.

    Args:
        data: A distribution or its table, or a check, for the sneak's roll. A study's table of
            dice has a line for each formula.
        show: Which chance to draw: "exactly", "at_least" or "at_most".
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> so.charts.distribution(so.roll("2d6"), show="at_least").get_title()
        'Chance of rolling at least each value'
    """
    show = choose(show, _VIEWS, "view")
    data = data.distribution() if isinstance(data, Challenge) else data
    result = drawable(data, "distribution", [*ESSENTIAL_COLUMNS[Kind.DISTRIBUTION], show])
    if "dice" in result.keys and result.varies("dice"):
        return _line_for_each_formula(result, show, ax, title or _VIEWS[show])
    require_distinct_rows(result, [axis_of(result, "value")])
    result = result.with_frame(result.frame.sort_values("value"))
    weights = numbers(result, "exactly")
    seen = _within_sight(weights)
    values, chances = numbers(result, "value")[seen], numbers(result, show)[seen]

    canvas = Canvas(ax)
    canvas.y_scale(0, chances.max(), "", "%")
    canvas.x_scale(values[0] - 0.7, values[-1] + 0.7, "value", whole=True)
    slot = canvas.span / (values[-1] - values[0] + 1.4)
    thickness = min(0.85 * slot, 60) if slot > 4 else slot + 0.5  # thin gaps would shimmer
    canvas.ax.vlines(values, 0, chances, color=GAIN, linewidth=thickness, capstyle="butt")
    for digits in (1, 0):
        texts = [percent(chance, digits) for chance in chances]
        if widest(texts, SMALL) + 1 < slot:
            canvas.top += 8
            for value, chance, text in zip(values, chances, texts, strict=True):
                canvas.write(value, chance, text, up=2, va="bottom")
            break
    rare = f"Rarer values, {percent(weights[~seen].sum())} in all, are not drawn"
    mean = f"Mean {round(data.mean, 2) + 0:.2f}" if isinstance(data, Distribution) else ""
    about = sentences(result.summary, mean, "" if seen.all() else rare)
    return canvas.finish(title or _VIEWS[show], about)


def _within_sight(weights: Floats) -> NDArray[np.bool_]:
    """Which of a roll's values, lowest first, are not in a tail that is too thin to see."""
    from_nearer_end = np.minimum(weights.cumsum(), weights[::-1].cumsum()[::-1])
    return np.asarray(from_nearer_end >= _TAIL * weights.sum())


def _line_for_each_formula(result: AnalysisResult, show: str, ax: Axes | None, title: str) -> Axes:
    require_distinct_rows(result, [axis_of(result, "dice"), axis_of(result, "value")])
    parts = []
    for _, rows in result.frame.groupby("dice", sort=False):
        rows = rows.sort_values("value")
        seen = rows[_within_sight(rows["exactly"].to_numpy(float))]
        # A row with no chance breaks the line, which must not pass over an impossible value.
        before_a_gap = seen[seen["value"].diff(-1) < -1]
        parts += [seen, before_a_gap.assign(value=before_a_gap["value"] + 1, **{show: np.nan})]
    drawn = result.with_frame(pd.concat(parts))
    chances, along = numbers(drawn, show, may_have_gaps=True), axis_of(drawn, "value")
    formulas = axis_of(drawn, "dice")._replace(heading="", phrases=())

    canvas = Canvas(ax)
    canvas.y_scale(0, np.nanmax(chances), "", "%")
    is_crowded = len(along.values) > _MOST_LARGE_MARKERS
    small: dict[str, Any] = {"markersize": 3, "markeredgewidth": 0} if is_crowded else {}
    legend = draw_lines(
        canvas, chances, along, formulas, styles=DISTINCT_STYLES, markevery=1, **small
    )
    is_whole = np.isfinite(chances).sum() == result.row_count
    about = sentences(result.subject, "" if is_whole else "The rarest values are not drawn")
    return canvas.finish(title, about, legend)


@suggests_keywords
def agreement(data: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws how far each sampled chance is from the exact one, in standard errors.

    On a plain plot of one against the other, even a real error would sit on the diagonal.

    Args:
        data: The table from `so.cross_check`.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> table = so.cross_check(so.wod.Sneak(skill=7, observers=5), trials=1000, rng=1)
        >>> so.charts.agreement(table).get_title()
        'All 5 sampled chances agree with the exact ones'
    """
    from scipy.special import ndtri

    result = drawable(data, "agreement", ESSENTIAL_COLUMNS[Kind.CROSS_CHECK])
    exact, agrees = numbers(result, "exact"), result.frame["agrees"].to_numpy(bool)
    distance = np.minimum(-ndtri(numbers(result, "p_value") / 2), _FARTHEST)
    distance *= np.sign(numbers(result, "sampled") - exact)

    canvas = Canvas(ax)
    reach = 4 if np.abs(distance).max() <= 4 else _FARTHEST
    canvas.y_scale(-reach, reach, "Gap, in standard errors", "{:+g}")
    canvas.x_scale(-0.02, 1.02, "Exact chance", "%")
    pale = GAIN, 0.16  # see-through, to suit light and dark paper
    canvas.ax.axhspan(-_USUAL, _USUAL, facecolor=pale, zorder=0)
    canvas.ax.axhline(0, color=INK, linewidth=0.8)
    legend: list[Any] = []
    for among, marker, colour, size, meaning in (
        (agrees, "o", GAIN, 5, "agrees"),
        (~agrees, "X", LOSS, 9, "too far off to be luck"),
    ):
        if among.any():
            (dots,) = canvas.ax.plot(
                exact[among], distance[among], marker, color=colour, ms=size, mew=0, label=meaning
            )
            legend.append((dots, meaning))
    legend.append((Patch(facecolor=pale), "the usual gap: luck puts 1 dot in 20 outside it"))
    verdict = (
        f"All {len(agrees):,} sampled chances agree with the exact ones"
        if agrees.all()
        else f"{(~agrees).sum():,} of {len(agrees):,} sampled chances miss the exact ones"
    )
    edge = "Marks at the edge lie beyond it" if (np.abs(distance) == _FARTHEST).any() else ""
    return canvas.finish(
        title or verdict,
        sentences(
            sampling_note(result),
            "Each mark is one chance, and its height is how far sampling strayed",
            edge,
        ),
        legend,
    )
