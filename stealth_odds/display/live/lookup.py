"""A result as the data that the live view's script looks its figures up in.

Every text is made here, once, and a cell holds only the index of its text. So the script rounds
nothing and knows no rule, and a cell takes about 14 bytes of the page.
"""

import math
from base64 import b64encode
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from stealth_odds.analysis.results.columns import Unit
from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.dice.outcomes import DEGREES
from stealth_odds.display.charts.inputs import main_axis, numbers, which_chance
from stealth_odds.display.charts.titles import chance_title, sentences
from stealth_odds.display.palette import DEGREE_COLOURS, MOST_LINES, system_styles
from stealth_odds.display.tables.axes import Axis, axes_of, count_combinations, made_up_axis
from stealth_odds.display.tables.cells import CONVENTION, CONVENTION_NOTE, chance_text, column_cells
from stealth_odds.display.tables.labels import missed_rows, sampling_note, target_in_words
from stealth_odds.errors import InputError
from stealth_odds.words import capital, listing, typed

_MOST_CELLS_PER_ROW = 4  # in a sparser grid, most settings of the controls would show nothing
_NOT_IN_TABLE = "This combination is not in the table."
_ENDINGS = {  # what a heist's degrees mean
    "exceptional": "Away, every roll exceptional",
    "success": "Away otherwise",
    "failure": "Caught by a failure",
    "dramatic_failure": "Caught by a dramatic failure",
}


def lookup(result: AnalysisResult, digits: int, start: Mapping[str, Any]) -> dict[str, Any]:
    """Everything that the script shows, as plain values. Cells go by the axes, the last fastest."""
    if not result.chances:
        raise InputError(
            f"There are no odds to play with in a table of {listing(result.columns) or 'nothing'}. "
            "Give a check, a scene, a heist, or a table with the chances that it came with."
        )
    answered = result.frame[result.chances].notna().any(axis=1).to_numpy()
    if not answered.any():
        raise InputError("This table has no rows with odds.")
    headline = which_chance(result.with_frame(result.frame[answered]), None)
    degrees = [name for name in DEGREES[::-1] if name in result.chances and name != headline]
    degrees = [name for name in degrees if not result.columns[name].is_needless]
    varying, fixed = axes_of(result)
    axes = _grid_axes(varying, len(result.frame))
    cell_of_row = np.zeros(len(result.frame), int)
    for axis in axes:
        cell_of_row = cell_of_row * len(axis.values) + axis.places
    count = math.prod(len(axis.values) for axis in axes)

    def by_cell(by_row: Any) -> dict[str, Any]:
        """Each row's index in its cell. A cell with no row has the index 0."""
        cells = np.zeros(count, int)
        cells[cell_of_row] = by_row
        return _packed(cells)

    texts, chances, figures = _figures(result, [headline, *degrees], digits)
    notes, note_of_row = _notes(result, varying, [headline, *degrees], answered, digits)
    sampling, is_a_heist = sampling_note(result), "rolls" in result.means
    return {
        "title": "Chance of getting away"
        if is_a_heist and headline == "hidden"
        else chance_title(headline),
        "about": sentences(fixed, f"~ {sampling}, so not exact" if sampling else ""),
        "axes": [_control(axis, start) for axis in axes],
        "along": axes.index(main_axis(axes)) if axes else None,
        "target": result.wanted.get(headline),
        "texts": texts,
        "chances": chances,
        "headline": {"name": headline, "cells": by_cell(figures[0])},
        "degrees": [
            {
                "name": name,
                "label": _ENDINGS[name] if is_a_heist else capital(result.heading(name)),
                "colour": DEGREE_COLOURS[name],
                "cells": by_cell(rows),
            }
            for name, rows in zip(degrees, figures[1:], strict=True)
        ],
        "notes": notes,
        "noteCells": by_cell(note_of_row),
        "convention": {"mark": CONVENTION, "meaning": f"{capital(CONVENTION_NOTE)}."},
    }


def _grid_axes(axes: list[Axis], rows: int) -> list[Axis]:
    """The axes, if the rows fill enough of their grid. Otherwise one axis that lists the rows."""
    distinct = count_combinations(axes, rows) == rows
    if distinct and math.prod(len(axis.values) for axis in axes) <= _MOST_CELLS_PER_ROW * rows:
        return axes
    names = [", ".join(_in_a_name(axis, axis.places[row]) for axis in axes) for row in range(rows)]
    if len(set(names)) < rows:
        names = [f"{row}. {name}".strip() for row, name in enumerate(names, 1)]
    return [made_up_axis("case", names, np.arange(rows))]


def _in_a_name(axis: Axis, place: int) -> str:
    """A value as part of a row's name. Words stand alone, but "4" needs its axis: "legs 4"."""
    is_words = isinstance(axis.values[place], str) and not axis.ordered
    return axis.labels[place] if is_words else axis.phrase(place)


def _control(axis: Axis, start: Mapping[str, Any]) -> dict[str, Any]:
    """One axis as a slider, a switch or a menu."""
    is_run_of_ratings = axis.role is not None and axis.role.is_rating and len(axis.values) > 2
    if all(isinstance(value, bool) for value in axis.values):
        kind, first = "switch", axis.values.index(False)
    elif axis.numeric or axis.ordered or is_run_of_ratings:
        kind, first = "slider", (len(axis.values) - 1) // 2
    else:
        kind, first = "menu", 0
    labels = [text.strip() or "(no name)" for text in axis.labels]
    control: dict[str, Any] = {"name": axis.name, "kind": kind, "labels": labels}
    control["title"] = capital(axis.heading)
    wanted = start.get(axis.name)
    is_wanted = axis.name in start and wanted in axis.values
    control["start"] = axis.values.index(wanted) if is_wanted else first
    # The address names a value as it is typed, so that a link outlives a page with more values.
    keys = [typed(value) for value in axis.values]
    if len(set(keys)) < len(keys):
        keys = [str(place) for place in range(len(keys))]
    if keys != labels:
        control["keys"] = keys
    if kind == "switch":
        control["on"] = axis.values.index(True)
    if axis.shows_cost:
        control["ticks"] = axis.plain_labels
    if axis.numeric and np.isfinite(axis.values).all():
        control["numbers"] = axis.values
    if axis.is_system and len(axis.values) <= MOST_LINES:
        styles = system_styles(map(str, axis.values))
        control["lines"] = [styles[str(name)]._asdict() for name in axis.values]
    return control


def _figures(
    result: AnalysisResult, names: Sequence[str], digits: int
) -> tuple[list[str], list[float | None], list[Any]]:
    """Each different text, the chance to draw for it, and for each column its rows' indexes."""
    index_of = {"does not apply": 0}
    drawn: list[float | None] = [None]
    columns = []
    for name in names:
        chances, sampled = numbers(result, name, may_have_gaps=True), result.sampled_rows(name)
        chances[(chances == 0) & result.rows_with(name, result.lacking)] = np.nan
        indexes = np.zeros(len(chances), int)
        for is_sampled in False, True:
            rows = (sampled == is_sampled) & ~np.isnan(chances)
            distinct, places = np.unique(chances[rows], return_inverse=True)
            found = []
            for chance in distinct.tolist():
                found.append(
                    index_of.setdefault(chance_text(chance, digits, is_sampled), len(drawn))
                )
                if len(index_of) > len(drawn):
                    drawn.append(round(chance, 4))
            indexes[rows] = np.array(found, int)[places]
        columns.append(indexes)
    return list(index_of), drawn, columns


def _notes(
    result: AnalysisResult, axes: Sequence[Axis], shown: Sequence[str], answered: Any, digits: int
) -> tuple[list[dict[str, Any]], list[int]]:
    """Each different note on a row, and each row's index among them.

    A note has the row's other columns in words, the degrees that are only our convention, a
    heist's loot, and how the headline meets its target. In a row with no odds, the prose says why.
    """
    said = {*shown, *result.keys, *(axis.name for axis in axes), *result.names(Unit.TRIALS)}
    said |= {"loot"} & {*result.means}
    loot = [""] * len(answered)
    if "loot" in result.means:
        loot = [cell.text for cell in column_cells(result, "loot", digits)]
    if any(axis.shows_cost for axis in axes):
        said |= {*result.names(Unit.COST)}
    details, reasons = [], []
    for name, column in result.columns.items():
        is_fixed = column.unit.is_label and result.frame[name].astype(str).nunique() == 1
        if name in said or column.interval_of or column.is_needless or is_fixed:
            continue
        cells = zip(column_cells(result, name, digits), result.frame[name].tolist(), strict=True)
        texts = ["" if pd.isna(value) is True else cell.text for cell, value in cells]
        details.append([f"{capital(column.heading)}: {text}" if text else "" for text in texts])
        if column.unit is Unit.PROSE:
            reasons.append(texts)
    details[:0] = (_against_target(result, name) for name in result.wanted if name != shown[0])
    verdicts = _against_target(result, shown[0]) if shown[0] in result.wanted else [""] * len(loot)
    index_of: dict[tuple[str, Sequence[str], Sequence[str], str, str], int]
    index_of = {(_NOT_IN_TABLE, (), (), "", ""): 0}
    indexes = []
    for row, conventions in enumerate(result.conventions_by_row()):
        if answered[row]:
            told = tuple(x[row] for x in details if x[row])
            note = "", told, tuple(conventions), loot[row], verdicts[row]
        else:
            note = " ".join(each[row] for each in reasons).strip() or _NOT_IN_TABLE, (), (), "", ""
        indexes.append(index_of.setdefault(note, len(index_of)))
    fields = "problem", "details", "conventions", "loot", "verdict"
    notes = [dict(zip(fields, note, strict=True)) for note in index_of]
    return [{x: note[x] for x in note if note[x] or x in fields[:3]} for note in notes], indexes


def _against_target(result: AnalysisResult, name: str) -> list[str]:
    """For each row, whether it meets the design target for one column."""
    column = "" if name == "hidden" else f" for {result.heading(name)}"
    target = f"the target{column} is {target_in_words(result, name)}"
    low, high = ("Too hard", "Too easy") if name == "hidden" else ("Too low", "Too high")
    is_low = numbers(result, name, may_have_gaps=True) < result.wanted[name][0]
    verdicts = np.where(missed_rows(result, name), np.where(is_low, low, high), "In range")
    return [f"{verdict}: {target}" for verdict in verdicts.tolist()]


def _packed(indexes: Any) -> dict[str, Any]:
    """Whole numbers in as few bytes each as the largest needs, the lowest byte first."""
    kind = np.min_scalar_type(indexes.max()).newbyteorder("<")
    return {"width": kind.itemsize, "base64": b64encode(indexes.astype(kind).tobytes()).decode()}
