"""A user's DataFrame as a typed result.

A frame that came from an analysis describes itself in its `attrs`, and is taken at its word. Any
column that they do not describe goes by its name and its cells, with no claim to be exact. That is
every column if pandas has dropped the `attrs`, as it does when unlike frames are joined.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from typing import Any

import pandas as pd

from stealth_odds.analysis.results.columns import (
    MEANS,
    STANDARD_COLUMNS,
    Cells,
    Column,
    Unit,
    is_gap,
)
from stealth_odds.analysis.results.result import AnalysisResult, Kind, MapArrow, cells_of
from stealth_odds.checks.notes import supplied_degrees
from stealth_odds.checks.odds import CHANCES
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.wording import Wording
from stealth_odds.errors import InputError
from stealth_odds.systems import all_systems
from stealth_odds.words import brief, spaced

Columns = dict[Any, Column]

# The columns without which a table is no longer of its kind.
ESSENTIAL_COLUMNS = {
    Kind.CROSS_CHECK: ("exact", "sampled", "p_value", "agrees"),
    Kind.DISTRIBUTION: ("value", "exactly"),
    Kind.ANOMALIES: ("finding",),
    Kind.PROFILE: ("system", "even_match"),
    Kind.CONVERT: ("system", "error_points"),
    Kind.CONVERT_CASES: ("before", "hidden", "match"),
    Kind.RULINGS: ("ruling", "value", "points"),
    Kind.LEVERS: ("parameter", "change", "points"),
    Kind.WORTH: ("skill", "points"),
    Kind.SURVIVAL: ("step", "after", "hidden"),
    Kind.PLAY_STYLES: ("spending", "routing", "hidden"),
    Kind.HAULS: ("ending", "stage", "loot", "chance"),
    Kind.STAGES: ("stage", "reached", "caught"),
    Kind.ROUTES: ("route", "hidden", "escapes"),
    Kind.PLAN: ("stage", "when"),
    Kind.WEAK_LINKS: ("member", "if_never_seen", "points"),
}


def read_frame(given: object) -> AnalysisResult:
    """What a DataFrame holds, by its `attrs` where they still apply, and else by its columns."""
    if not isinstance(given, pd.DataFrame | pd.Series):
        raise InputError(
            f"Expected a DataFrame, a check, its odds or a distribution, not {brief(given)}."
        )
    attrs: Mapping[Any, Any] = given.attrs
    cells = cells_of(_without_index(pd.DataFrame(given)))
    described = _described_in(attrs)
    columns = {name: described.get(name) or _column_by_name(name, cells) for name in cells}
    labels = takewhile(lambda name: columns[name].unit.is_label, columns)
    keys = attrs.get("keys", [name for name in labels if not any(map(is_gap, cells[name]))])
    systems = all_systems()
    conventions = {name: supplied_degrees(each.check.notes) for name, each in systems.items()}
    caveats = tuple(attrs.get("caveats", ()))
    return AnalysisResult(
        _kind(attrs, columns),
        cells,
        tuple(key for key in keys if key in columns),
        columns,
        # A user may have rewritten the summary, so `attrs` keep no second copy of its subject.
        subject=str(attrs.get("summary", "")).removesuffix(" ".join(caveats)).strip(),
        caveats=caveats,
        check=attrs.get("check", ""),
        titles={name: each.title for name, each in systems.items()} | attrs.get("titles", {}),
        conventions=conventions | attrs.get("conventions", {}),
        lacking=attrs.get("lacking", {}),
        die_sizes=attrs.get("die_sizes", {}),
        point_name=attrs.get("point_name", "point"),
        trials=attrs.get("trials"),
        target=attrs.get("target"),
        moves=[MapArrow(*each) for each in json.loads(attrs.get("moves", "[]"))],
        map_notes=json.loads(attrs.get("map_notes", "{}")),
        is_rebuilt=any(_holds_fractions(cells[name]) for name in cells if name not in described),
    )


def _without_index(frame: pd.DataFrame) -> pd.DataFrame:
    """A copy in which a named index has become columns."""
    if not frame.columns.is_unique:
        raise InputError(f"Each column needs a name of its own, unlike {brief(list(frame))}.")
    frame = frame.copy(deep=False)
    if isinstance(frame.columns, pd.MultiIndex):  # from a pivot of several columns
        frame.columns = pd.Index([" ".join(map(str, parts)).strip() for parts in frame.columns])
    named = [name for name in frame.index.names if name is not None and name not in frame]
    return frame.reset_index(named) if named else frame


def _described_in(attrs: Mapping[Any, Any]) -> Columns:
    """The columns that the frame had when an analysis returned it."""
    if "kind" in attrs and "columns" not in attrs:  # from `survival()` or a roll's `table()`
        return {
            name: STANDARD_COLUMNS[name] for name in ("hidden", "exactly", "at_least", "at_most")
        }
    return {
        name: Column(
            **fields
            | {"unit": Unit(fields["unit"]), "role": fields["role"] and Role(fields["role"])}
            | {"wording": fields.get("wording") and Wording(**fields["wording"])}
        )
        for name, fields in json.loads(attrs.get("columns", "[]"))
    }


def _column_by_name(name: Any, cells: Mapping[Any, Cells]) -> Column:
    """Our own column of this name, if the cells suit it. Otherwise, labels or plain numbers."""
    standard, has_fractions = STANDARD_COLUMNS.get(name), _holds_fractions(cells[name])
    has_text = any(isinstance(each, str) for each in cells[name])
    leads_to_odds = "hidden" in cells and name in takewhile(lambda x: x not in CHANCES, cells)
    if standard is None or has_text != (standard.unit in (Unit.SYSTEM, Unit.PROSE)):
        return Column(
            Unit.NUMBER if has_fractions and not leads_to_odds else Unit.LABEL, spaced(name)
        )
    if leads_to_odds and not has_fractions and standard.unit in (Unit.CHANCE, Unit.POINTS):
        return Column(Unit.LABEL, spaced(name))  # a parameter, such as a heist's own `points`
    if standard.unit in (Unit.AVERAGE, Unit.GAIN) and not has_fractions:
        return Column(Unit.LABEL, spaced(name))  # a user's own `loot` or `rolls`
    is_sampled = name in (*CHANCES, *MEANS) and "trials" in cells
    return replace(standard, sampled=True) if is_sampled else standard


def _holds_fractions(cells: Cells) -> bool:
    """Whether a column holds floats, apart from any gaps."""
    filled = [each for each in cells.tolist() if not is_gap(each)]
    return bool(filled) and all(isinstance(each, float) for each in filled)


def _kind(attrs: Mapping[Any, Any], columns: Columns) -> Kind:
    """The kind that a frame states, while it has the columns for that.

    Any other frame is rows of odds if it has `hidden`, and no other figure of an analysis.
    """
    figures = {
        name
        for name, column in columns.items()
        if column.unit in (Unit.CHANCE, Unit.POINTS) and not column.interval_of
    }
    if attrs.get("kind") in list(Kind):
        kind = Kind(attrs["kind"])
        needs = ESSENTIAL_COLUMNS.get(kind)
        if set(needs) <= columns.keys() if needs else figures:
            return kind
    return Kind.ODDS if "hidden" in figures and figures <= set(CHANCES) else Kind.OTHER
