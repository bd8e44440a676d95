"""A shaded percent table, for a notebook, a page, a Markdown file or a terminal."""

import math
from dataclasses import replace
from typing import Any

from stealth_odds import limits
from stealth_odds.analysis.results.as_result import as_result
from stealth_odds.analysis.results.columns import Unit
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.checks.odds import CHANCES
from stealth_odds.dice.roll import require_int
from stealth_odds.display.tables import cells
from stealth_odds.display.tables.axes import Axis, axes_of, axis_of, count_combinations
from stealth_odds.display.tables.labels import cost_note, costs
from stealth_odds.display.tables.row_names import in_reading_order, name_columns
from stealth_odds.keywords import suggests_keywords
from stealth_odds.text_table import Table
from stealth_odds.words import MOST_DIGITS, choose, listing, spaced

_WIDEST_GRID = 40
_EASY_TO_READ_ACROSS = 12  # values of one axis
_ENCOUNTER = ("skill", "observers", "conditions")  # the columns that every comparison has


@suggests_keywords
def table(
    data: Any,
    *,
    digits: int = 2,
    rows: int | None = 60,
    grid: bool = True,
    chance: str | None = None,
    caption: str | None = None,
) -> Table:
    """Shows any of our DataFrames as a shaded table of percentages.

    `hidden` stands beside each row's name, wherever it is in the DataFrame.

    Args:
        data: A DataFrame, even one that you have filtered or joined to another; or a check, a
            scene, its odds or a distribution.
        digits: Decimal places. Only the impossible shows as 0%, and only the certain as 100%.
        rows: The most rows to show. None shows them all.
        grid: Whether odds over two axes become a grid of one chance, in place of a list.
        chance: What to put in a grid's cells in place of `hidden`: a degree, `loot` or `rolls`.
        caption: The line above the table. By default, the DataFrame's summary.

    Returns:
        A table that prints as text and shows as HTML in a notebook. Its `text()`, `html()` and
        `markdown()` give the same cells as a string.

    Example:
        >>> hide = so.d20_modern.Hide(skill=0, observers=0, ties="sneak")
        >>> so.table(so.sweep(hide, skill=[0, 5], observers=[0, 1]), digits=1)
        Hiding in d20 Modern, with ties going to the sneak
        sneak's rating / guard's rating      0      1
        0                                52.5%  47.5%
        5                                73.8%  70.0%
        Each cell is the chance of staying hidden, with sneak's rating down and guard's rating
        across.
    """
    result, digits = as_result(data), require_int(digits, "digits", 0, MOST_DIGITS)
    most = limits.CELLS if rows is None else require_int(rows, "rows", 1, limits.CELLS)
    if chance is not None:
        chance = choose(chance, [*result.chances, *result.means], "chance")
    shown = make_table(result, digits, most, most_axes=2 if grid else 0, chance=chance)
    return replace(shown, caption=str(result.summary if caption is None else caption))


def make_table(
    result: AnalysisResult,
    digits: int,
    most_rows: int,
    *,
    most_axes: int | None,
    chance: str | None = None,
) -> Table:
    """A table with no caption. Odds over two to `most_axes` axes are a grid; None is no limit."""
    count, notes, names, is_grid, headings = result.row_count, [], 1, True, []
    axes, fixed = axes_of(result) if most_axes != 0 and result.kind.is_odds and count else ([], "")
    if len(axes) > 2:
        axes = _with_best_across_last(axes) if len(axes) <= (most_axes or len(axes)) else []
    if result.kind is Kind.PROFILE:
        header, body = cells.side_by_side(result, digits)
        count = len(body)
    elif _makes_a_grid(result, axes):
        chance = chance or ("hidden" if "hidden" in result.chances else result.chances[-1])
        header, body, count = cells.as_grid(result, axes, chance, digits, most_rows)
        notes, names = [_grid_note(result, axes, chance, fixed)], len(axes) - 1
        headings = [axis.heading for axis in axes]
    else:
        shared = _shared_encounter(result)
        listed = result.with_rows(slice(most_rows)).without_columns(*shared)
        header, body = cells.as_list(in_reading_order(listed), digits)
        names, is_grid = len(name_columns(listed)), False
        if shared:
            notes = [f"With {listing(shared.values())}."]
    notes += cells.explain_marks(result, body)
    if count > len(body):
        notes.append(f"The first {len(body):,} of {count:,} rows.")
    return Table(header, body, "", notes, names, is_grid, headings)


def _shared_encounter(result: AnalysisResult) -> dict[str, str]:
    """The tiers and conditions that are the same all through a comparison, which is wide enough."""
    if not (result.kind.is_odds and result.names(Unit.RATING)):
        return {}
    axes = [axis_of(result, name) for name in _ENCOUNTER if name in result.columns]
    return {axis.name: axis.phrase(0) for axis in axes if len(axis.values) == 1}


def _with_best_across_last(axes: list[Axis]) -> list[Axis]:
    """Three or more axes, ending with the one that makes a grid short and not too wide."""
    narrow = [axis for axis in axes if len(axis.values) <= _EASY_TO_READ_ACROSS]
    if narrow:
        across = max(reversed(narrow), key=lambda axis: len(axis.values))
    else:
        across = min(reversed(axes), key=lambda axis: len(axis.values))
    return [*(axis for axis in axes if axis is not across), across]


def _makes_a_grid(result: AnalysisResult, axes: list[Axis]) -> bool:
    """Whether each row has a cell of its own, most cells are filled, and nothing would be lost."""
    if len(axes) < 2:
        return False
    has_added_columns = (
        result.unit(list(result.columns)[-1]).is_label
        or result.names(Unit.NUMBER, Unit.POINTS, Unit.PROSE)
        or not (set(result.chances) <= set(CHANCES) or _is_of_one_outcome(result))
    )
    hides_costs = len(set(costs(result))) > 1 and not any(axis.shows_cost for axis in axes)
    if has_added_columns or hides_costs:
        return False
    sizes = [len(axis.values) for axis in axes]
    rows = result.row_count
    is_filled = count_combinations(axes, rows) == rows > math.prod(sizes) / 2
    return sizes[-1] <= _WIDEST_GRID and is_filled


def _is_of_one_outcome(result: AnalysisResult) -> bool:
    """Whether its only chance is that of one of a game's own outcomes or marks."""
    return len(result.chances) == 1 and bool(result.columns[result.chances[0]].games_word)


def _grid_note(result: AnalysisResult, axes: list[Axis], chance: str, fixed: str) -> str:
    down, across = listing(axis.heading for axis in axes[:-1]), axes[-1].heading
    what = f"the chance of {'staying hidden' if chance == 'hidden' else spaced(chance)}"
    if result.columns[chance].games_word:
        what = result.chance_of(chance)
    elif chance in result.means:
        what = f"the {result.heading(chance)}"
    elif "loot" in result.means:
        what += " (and the mean loot)"
    parts = [f"Each cell is {what}, with {down} down and {across} across"]
    parts += [fixed, "" if any(axis.shows_cost for axis in axes) else cost_note(result)]
    return " ".join(f"{part}." for part in parts if part)
