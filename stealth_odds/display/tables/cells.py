"""A result as cells of text: the one place where a number in a table gets its looks."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from stealth_odds.analysis.results.case_list import LABEL
from stealth_odds.analysis.results.columns import Unit, is_gap, is_number
from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.checks.wording import Wording
from stealth_odds.dice.outcomes import DEGREES
from stealth_odds.display.palette import CHANCE_SCALE, blend, scale_of
from stealth_odds.display.tables.axes import Axis
from stealth_odds.display.tables.labels import label, missed_rows, missed_targets, sampling_note
from stealth_odds.display.tables.row_names import UNLABELLED, distinct_names, has_labels
from stealth_odds.text_table import Cell, Rows
from stealth_odds.words import MOST_DIGITS, decimal_text, percent, points

SAMPLED, CONVENTION, TIERED, BLANK = "~", "\N{DAGGER}", "\N{DOUBLE DAGGER}", "\N{EN DASH}"
MISSED = "\N{BALLOT X}"
CONVENTION_NOTE = "our convention, as the game has no such degree"

_WHOLE_FROM = 10
_PALE_BELOW = 5  # a change of fewer points stays pale, even where it is the column's largest


def column_cells(result: AnalysisResult, name: Any, digits: int = 2) -> list[Cell]:
    """One column of a result, as cells."""
    values, unit = result.values(name), result.unit(name)
    sizes = [abs(value) for value in values if is_number(value)]
    largest = max([_PALE_BELOW, *filter(math.isfinite, sizes)])
    # Whole percentages are enough, but 2.4 rolls are not 2, nor is a change of 0.4 none.
    decimals = max(digits, int(any(0 < size < _WHOLE_FROM for size in sizes)))
    values = _in_each_games_terms(result, name, values)
    holds_figures = bool(sizes) or not (unit.is_label or unit is Unit.PROSE)
    cells, scale = [], scale_of(result.columns[name].part_of or str(name))
    for value, sampled, conventions in zip(
        values, result.sampled_rows(name), result.conventions_by_row(), strict=True
    ):
        if not is_number(value):
            is_blank = is_gap(value) and name not in result.keys
            cells.append(Cell(BLANK if is_blank else label(result, name, value), holds_figures))
        elif unit is Unit.CHANCE:
            text = chance_text(value, digits, sampled)
            text = f"{CONVENTION} {text}" if name in conventions else text
            cells.append(Cell(text, True, blend(scale, value)))
        else:
            text = SAMPLED * bool(sampled) + _number_text(result, name, value, decimals)
            is_change = unit in (Unit.POINTS, Unit.GAIN)
            shade = blend(CHANCE_SCALE, 0.5 + 0.35 * value / largest) if is_change else ""
            cells.append(Cell(text, True, shade))
    return cells


def _in_each_games_terms(result: AnalysisResult, name: Any, values: list[Any]) -> list[Any]:
    """A comparison's cells, with gaps for a degree that a game lacks, and "d8" for a die's size."""
    if result.lacking and name in DEGREES:
        by_row = zip(values, result.rows_with(name, result.lacking), strict=True)
        return [None if is_lacking and not value else value for value, is_lacking in by_row]
    if result.die_sizes and result.unit(name) is Unit.RATING:
        role, as_dice = result.columns[name].role, Wording(is_a_die=True).value
        by_row = zip(values, result.rows_with(role, result.die_sizes), strict=True)
        return [as_dice(value) if is_a_die and value else value for value, is_a_die in by_row]
    return values


def chance_text(chance: float, digits: int, sampled: bool) -> str:
    """A chance as a percentage, marked if it is sampled. NaN is a degree that does not apply."""
    if math.isnan(chance):
        return BLANK
    text = percent(chance, digits, sampled=sampled)
    return SAMPLED + text if sampled and 0 < chance < 1 else text  # "none seen" needs no mark


def as_list(result: AnalysisResult, digits: int) -> tuple[list[str], Rows]:
    """A header, and a row of cells for each row. Only one 95% interval is shown."""
    shown = {
        name: (result.heading(name), column_cells(result, name, digits)) for name in result.columns
    }
    for name in missed_targets(result):
        _mark_misses(shown[name][1], result, name, digits, name)
    if has_labels(result) and len(result.keys) > 1:  # the labels alone do not tell rows apart
        shown[LABEL] = shown[LABEL][0], list(map(Cell, distinct_names(result.values(LABEL))))
    elif has_labels(result):
        heading, labels = shown[LABEL]
        shown[LABEL] = heading, [each if each.text.strip() else Cell(UNLABELLED) for each in labels]
    intervals = [ends for name in result.columns if (ends := result.interval(name))]
    intervals.sort(key=lambda ends: ends == result.interval("hidden"))  # the last is shown
    for low, high in intervals:
        spans = [
            Cell(BLANK if start.text == BLANK else f"{start.text} to {end.text}", True)
            for start, end in zip(shown[low][1], shown.pop(high)[1], strict=True)
        ]
        around = result.columns[low].interval_of
        is_plain = around in ("hidden", "sampled")
        shown[low] = "95% interval" + ("" if is_plain else f" of {result.heading(around)}"), spans
    for low, _ in intervals[:-1]:
        del shown[low]
    for name in result.names(Unit.TRIALS):
        if result.sampled and not result.varies(name):
            del shown[name]  # the note under the table gives it
    cells = zip(*(column for _, column in shown.values()), strict=True)
    return [title for title, _ in shown.values()], [list(row) for row in cells]


def as_grid(
    result: AnalysisResult, axes: Sequence[Axis], chance: str, digits: int, most: int
) -> tuple[list[str], Rows, int]:
    """A header, the first `most` rows of one chance, and how many rows there are in all.

    The last axis runs across. There is a row for each combination of the others. A heist's mean
    loot follows its chance, in brackets.
    """
    *down, across = axes
    places = np.column_stack([axis.places for axis in down])
    combinations, row_of = np.unique(places, axis=0, return_inverse=True)
    rows = [
        [Cell(axis.labels[place]) for axis, place in zip(down, each, strict=True)]
        + [Cell(BLANK, True)] * len(across.values)
        for each in combinations[:most]
    ]
    kept = np.flatnonzero(row_of.ravel() < most)
    shown = result.with_rows(kept)
    cells = column_cells(shown, chance, digits)
    _mark_misses(cells, shown, chance, digits, *missed_targets(shown))
    if "loot" in shown.means and chance in shown.chances:
        cells = [
            cell if loot.text == BLANK else cell._replace(text=f"{cell.text} ({loot.text})")
            for cell, loot in zip(cells, column_cells(shown, "loot", digits), strict=True)
        ]
    for row, column, cell in zip(row_of.ravel()[kept], across.places[kept], cells, strict=True):
        rows[row][len(down) + column] = cell
    headings = [axis.heading for axis in down]
    headings[-1] += f" / {across.heading}"
    return [*headings, *across.labels], rows, len(combinations)


def side_by_side(result: AnalysisResult, digits: int) -> tuple[list[str], Rows]:
    """A profile's header and cells, with a column for each system and a row for each figure."""
    rows = []
    tiered = result.cells.get("depends_on_tiers", [()] * result.row_count)
    for name in result.without_columns("system", "depends_on_tiers").columns:
        cells = [
            Cell(f"{TIERED} {cell.text}" if name in theirs else cell.text, True, cell.shade)
            for cell, theirs in zip(column_cells(result, name, digits), tiered, strict=True)
        ]
        rows.append([Cell(result.heading(name)), *cells])
    return ["figure", *(cell.text for cell in column_cells(result, "system"))], rows


def explain_marks(result: AnalysisResult, rows: Rows) -> list[str]:
    """A note for each mark that these cells use."""
    words = {word for row in rows for cell in row if cell.figure for word in cell.text.split()}
    notes = []
    if result.sampled:
        notes.append(f"{SAMPLED} {sampling_note(result)}, so not exact.")
    if result.is_rebuilt:
        notes.append("This table was rebuilt, so its figures may not all be exact.")
    if CONVENTION in words:
        notes.append(f"{CONVENTION} {CONVENTION_NOTE.capitalize()}.")
    if TIERED in words:
        notes.append(f"{TIERED} Depends on the ratings chosen for the tiers.")
    if any(cell.missed for row in rows for cell in row):
        notes.append(f"{MISSED} Misses the target: {'; '.join(missed_targets(result).values())}.")
    return notes


def digits_to_miss(chance: float, target: tuple[float, float], digits: int) -> int:
    """The fewest decimal places, from `digits` on, at which a chance looks like a miss."""
    low, high = (round(100 * end, 10) for end in target)
    while digits < MOST_DIGITS and 0 < chance < 1 and low <= round(100 * chance, digits) <= high:
        digits += 1
    return digits


def _mark_misses(
    cells: list[Cell], result: AnalysisResult, name: str, digits: int, *tested: str
) -> None:
    """Marks the `cells` of the column `name`, in each row where a `tested` column misses."""
    misses = {each: missed_rows(result, each) for each in tested}
    for row in np.flatnonzero(np.any(list(misses.values()), axis=0)).tolist():
        text = cells[row].text
        if name in misses and misses[name][row] and result.unit(name) is Unit.CHANCE:
            chance = result.cells[name][row]
            finer = percent(chance, digits_to_miss(chance, result.wanted[name], digits))
            text = text.replace(percent(chance, digits), finer)
        cells[row] = cells[row]._replace(text=f"{MISSED} {text}", missed=True)


def _number_text(result: AnalysisResult, name: Any, value: float, digits: int) -> str:
    unit = result.unit(name)
    if math.isinf(value):
        return "never" if unit is Unit.CHECKS else str(value)
    if unit in (Unit.POINTS, Unit.GAIN):
        return points(value, digits)
    if unit in (Unit.GAP, Unit.AVERAGE):
        return decimal_text(value, digits)
    if unit is Unit.P_VALUE:
        return f"{value:.2g}"
    if unit in (Unit.TRIALS, Unit.COST):
        return f"{value:,.0f}"
    if isinstance(value, float) and name not in result.keys:
        return f"{value:.6g}"
    return label(result, name, value)
