"""How a heist turns out: for each way of playing it, and haul by haul."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from stealth_odds.analysis.hauls import ANY, CAUGHT, GETS_AWAY
from stealth_odds.analysis.play_styles import styles_that_differ
from stealth_odds.analysis.results.read_frame import ESSENTIAL_COLUMNS
from stealth_odds.analysis.results.result import Kind
from stealth_odds.display.charts.heist_bars import chance_rows, odds_and_loot, stack
from stealth_odds.display.charts.inputs import drawable, numbers, require_distinct_rows
from stealth_odds.display.charts.titles import subtitle
from stealth_odds.display.palette import DEGREE_COLOURS, GAIN, LOSS
from stealth_odds.display.tables.axes import axes_of
from stealth_odds.display.tables.labels import label
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import named, percent

_PALE = DEGREE_COLOURS["success"]
_EMPTY_HANDED = "gets away with nothing"
_MOST_HAULS = 16  # that each have a bar


@suggests_keywords
def play_styles(data: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws the odds for each way of playing, with its mean loot. The best play is dark.

    Args:
        data: The table from `so.play_styles`.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> job = so.Heist([so.Stage("yard", so.fate.Hide(skill=3, observers=2))], points=1)
        >>> so.charts.play_styles(so.play_styles(job)).get_title()
        'Chance of getting away, by how the crew plays'
    """
    result = drawable(data, "play_styles", ESSENTIAL_COLUMNS[Kind.PLAY_STYLES])
    require_distinct_rows(result, axes_of(result)[0])
    added = axes_of(result, skip=("spending", "routing"))[0]
    result = result if added else styles_that_differ(result)
    own = [name for name in ("spending", "routing") if name in result.cells]
    styles = list(result.rows(*own)) if own else [()] * result.row_count
    labels = [
        ", ".join(
            [axis.phrase(axis.places[row]) for axis in added]
            + [f"{label(result, name, x)} {name}" for name, x in zip(own, style, strict=True)]
        )
        or "any way of playing"
        for row, style in enumerate(styles)
    ]
    hidden, is_best = numbers(result, "hidden"), np.array([set(x) == {"best"} for x in styles])
    canvas = chance_rows(ax, labels, *odds_and_loot(result))
    legend = stack(
        canvas, (hidden * is_best, GAIN, "the best play"), (hidden * ~is_best, _PALE, "a habit")
    )
    title = title or "Chance of getting away, by how the crew plays"
    about = subtitle(replace(result, caveats=()), "")
    return canvas.finish(title, about, legend if is_best.any() else [])


@suggests_keywords
def hauls(data: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws the chance of each way that the job can end: each haul and last stage, and capture.

    Where there are many hauls, a bar stands for a range of them.

    Args:
        data: The table from `so.hauls`.
        ax: The matplotlib Axes to draw on. By default, a new figure.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> safe = so.Stage("safe", so.fate.Hide(skill=3, observers=2), on_pass={"loot": 100})
        >>> so.charts.hauls(so.hauls(so.Heist([safe]))).get_title()
        'How the job ends'
    """
    result = drawable(data, "hauls", ESSENTIAL_COLUMNS[Kind.HAULS])
    require_distinct_rows(result, axes_of(result)[0])
    added = axes_of(result, skip=("ending", "stage", "loot"))[0]
    chances, has_loot = numbers(result, "chance"), not result.columns["loot"].is_needless
    names_stages = len({*result.values("stage")} - {ANY}) > 1
    bars = defaultdict[tuple[str, str], float](float)  # by label and by legend's entry
    width = 1 if added or not has_loot else _width_of_ranges(result.values("loot"))
    for row, (ending, stage, loot) in enumerate(result.rows("ending", "stage", "loot")):
        own = kind = ending
        if ending != CAUGHT and has_loot:
            low = (loot - 1) // width * width + 1
            own = f"{low:,} to {low + width - 1:,} loot" if width > 1 else f"{loot:,} loot"
            own, kind = (own, kind) if loot else ("no loot", _EMPTY_HANDED)
        if ending != CAUGHT and names_stages and width == 1:
            own += f" after {named(stage)}"
        bars[", ".join([*(x.phrase(x.places[row]) for x in added), own]), kind] += chances[row]
    texts = [percent(min(chance, 1), 1) for chance in bars.values()]
    canvas = chance_rows(ax, [name for name, _ in bars], texts, "chance")
    legend = stack(
        canvas,
        *(
            (np.array([chance * (own == kind) for (_, own), chance in bars.items()]), colour, kind)
            for kind, colour in {GETS_AWAY: GAIN, _EMPTY_HANDED: _PALE, CAUGHT: LOSS}.items()
        ),
    )
    return canvas.finish(title or "How the job ends", subtitle(result, ""), legend)


def _width_of_ranges(loot: Sequence[int]) -> int:
    """How much loot one bar spans: 1, unless that would make too many, and else a round number."""
    if len(loot) <= _MOST_HAULS:
        return 1
    widths = (int(each * 10**power) for power in count() for each in (2, 5, 10))
    return next(width for width in widths if max(loot) <= width * _MOST_HAULS)
