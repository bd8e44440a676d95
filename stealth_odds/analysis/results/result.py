"""The typed result of an analysis, and the plain DataFrame that users get from it.

A result holds numpy arrays. pandas is imported only when someone asks for a DataFrame.
"""

from __future__ import annotations

import functools
import inspect
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, Protocol, Self, cast

import numpy as np

from stealth_odds.analysis.results.columns import (
    MEANS,
    POINTS_SPENT,
    STANDARD_COLUMNS,
    Cells,
    Column,
    Unit,
    as_arrays,
    chance_of,
    degree_column,
    is_gap,
    label_column,
    means_renamed,
)
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.notes import supplied_degrees
from stealth_odds.checks.odds import CHANCES
from stealth_odds.checks.system import System
from stealth_odds.dice.outcomes import DEGREES
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import plural_of, quoted

if TYPE_CHECKING:
    import pandas as pd

P = ParamSpec("P")


class Kind(StrEnum):
    """Which question a result answers."""

    SWEEP = "sweep"
    CASES = "cases"
    COMPARE = "compare"
    ODDS = "odds"  # one check's odds, or any other rows of odds
    DISTRIBUTION = "distribution"
    SURVIVAL = "survival"
    LEVERS = "levers"
    WORTH = "worth"
    RULINGS = "rulings"
    SOLVE = "solve"
    CONVERT = "convert"
    CONVERT_CASES = "convert_cases"
    ANOMALIES = "anomalies"
    PROFILE = "profile"
    CROSS_CHECK = "cross_check"
    TUNE = "tune"
    PLAY_STYLES = "play_styles"
    HAULS = "hauls"
    STAGES = "stages"
    ROUTES = "routes"
    PLAN = "plan"
    WEAK_LINKS = "weak_links"
    OTHER = "other"  # a table that no chart suits

    @property
    def is_odds(self) -> bool:
        """Whether each row is the odds of one check."""
        return self in (Kind.SWEEP, Kind.CASES, Kind.COMPARE, Kind.ODDS)


class MapArrow(NamedTuple):
    """One way on a heist's map, and the chance that the crew takes it."""

    source: str  # a stage's name, or "" for the start
    target: str  # a stage's name, or "" for getting away
    chance: float
    follows_failure: bool = False  # whether only a failed stage leads this way


@dataclass(frozen=True, eq=False)
class AnalysisResult:
    """A table that knows what it holds. A cell that does not apply is None."""

    kind: Kind
    cells: Mapping[Any, Cells] = field(repr=False)  # by column, from left to right
    keys: tuple[str, ...]  # the columns that identify a row
    columns: Mapping[Any, Column] = field(repr=False)
    subject: str = ""  # what the table is, in words
    caveats: Sequence[str] = ()  # sentences on what was skipped, or on where a search stopped
    check: str = ""  # the name of the one check that it is about, if there is one
    titles: Mapping[str, str] = field(default_factory=dict)  # by system
    conventions: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by system or check
    lacking: Mapping[str, Sequence[str]] = field(default_factory=dict)  # degrees, by system
    die_sizes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # such roles, by system
    unguarded: Sequence[str] = ()  # the systems that have no guards
    point_name: str = "point"  # what the game calls the points that players spend
    trials: int | None = None  # for each sampled row, if they all had the same number
    target: float | None = None  # the chance that `solve` looked for
    change: str = ""  # what `worth` tried, to start a sentence: "Playing with rote"
    moves: Sequence[MapArrow] = ()  # a heist's map
    map_notes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by MapArrow's targets
    wanted: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # targets, by column
    is_rebuilt: bool = False  # whether it has figures of a user's own, which may not be exact

    @property
    def summary(self) -> str:
        """Its subject, and then its caveats."""
        return " ".join(filter(None, [self.subject, *self.caveats]))

    @property
    def row_count(self) -> int:
        """How many rows it has."""
        return len(next(iter(self.cells.values()), ()))

    def values(self, name: Any) -> list[Any]:
        """A column's cells, as plain Python values."""
        return list(self.cells[name].tolist())

    def rows(self, *names: Any) -> Iterator[tuple[Any, ...]]:
        """Each row's plain Python values in these columns, or in all if none is named."""
        return zip(*map(self.values, names or self.cells), strict=True)

    def varies(self, name: Any) -> bool:
        """Whether a column has more than one value."""
        return len(set(self.values(name))) > 1

    @property
    def sampled(self) -> bool:
        """Whether any of its numbers comes from the sampler."""
        return any(self.sampled_rows(name).any() for name in self.columns)

    @property
    def chances(self) -> list[str]:
        """The columns of chances, without the ends of intervals."""
        return [name for name in self.names(Unit.CHANCE) if not self.columns[name].interval_of]

    @property
    def means(self) -> list[str]:
        """The columns of a heist's mean loot and rolls that a reader needs."""
        averages = self.names(Unit.AVERAGE)
        return [name for name in MEANS if name in averages and not self.columns[name].is_needless]

    @property
    def change_column(self) -> str:
        """The column by which changes are weighed: that of a mean, if any, or else `points`."""
        return next(iter(self.names(Unit.GAIN)), "points")

    @property
    def system_column(self) -> str | None:
        """The column that names each row's system, if there is one."""
        return next(iter(self.names(Unit.SYSTEM)), None)

    def names(self, *units: Unit) -> list[str]:
        """The columns that have one of these units."""
        return [name for name, column in self.columns.items() if column.unit in units]

    def unit(self, name: Any) -> Unit:
        """What a column holds."""
        return self.columns[name].unit

    def heading(self, name: Any) -> str:
        """A column's name, for reading."""
        return self.columns[name].heading

    def chance_of(self, name: Any) -> str:
        """What a column is the chance of, in its game's words: "the chance of “a raise”"."""
        own = self.columns[name].games_word
        return f"the chance of {quoted(own)}" if own else chance_of(name)

    def interval(self, name: Any) -> tuple[str, str] | None:
        """The columns with the low and the high end of a sampled column's 95% interval."""
        ends = sorted(
            (end for end, column in self.columns.items() if column.interval_of == name),
            key=lambda end: "high" in end,
        )
        return (ends[0], ends[1]) if len(ends) == 2 else None

    def sampled_rows(self, name: Any) -> Any:
        """For each row, whether its cell in this column is sampled.

        A user can join exact rows to sampled ones. Those have no trials.
        """
        if not self.columns[name].sampled:
            return np.zeros(self.row_count, bool)
        if "trials" not in self.cells:
            return np.ones(self.row_count, bool)
        return np.array([not is_gap(each) for each in self.values("trials")], bool)

    def conventions_by_row(self) -> list[Sequence[str]]:
        """For each row, the degrees that its game lacks, so that they are only our convention."""
        own = self.conventions.get(self.check, ())
        if self.system_column is None:
            return [own] * self.row_count
        return [self.conventions.get(name, own) for name in self.values(self.system_column)]

    def rows_with(self, trait: object, by_system: Mapping[str, Sequence[str]]) -> list[bool]:
        """For each row, whether `lacking` or `die_sizes` lists something for the row's game."""
        if self.system_column is None:
            return [False] * self.row_count
        return [trait in by_system.get(each, ()) for each in self.values(self.system_column)]

    def with_cells(
        self, cells: Mapping[Any, Any], columns: Mapping[str, Column] | None = None, **changes: Any
    ) -> Self:
        """The same result with other cells.

        Args:
            cells: Each column's values. A new column holds labels, unless `columns` describes it.
            columns: Descriptions of columns that are new or have changed.
            **changes: Other fields to replace, such as `keys` or `subject`.
        """
        known = {**self.columns, **(columns or {})}
        described = {name: known.get(name) or label_column(name) for name in cells}
        keys = tuple(key for key in changes.pop("keys", self.keys) if key in described)
        return replace(self, cells=as_arrays(cells), columns=described, keys=keys, **changes)

    def with_rows(self, rows: slice | Sequence[int] | Cells) -> Self:
        """Only some of its rows: a slice, their positions, or a truth value for each row."""
        return replace(self, cells={name: each[rows] for name, each in self.cells.items()})

    def with_columns(self, names: Iterable[Any]) -> Self:
        """Only these of its columns, in this order."""
        return self.with_cells({name: self.cells[name] for name in names})

    def without_columns(self, *names: Any) -> Self:
        """All of its columns but these."""
        return self.with_columns(name for name in self.cells if name not in names)

    def with_frame(
        self, frame: pd.DataFrame, columns: Mapping[str, Column] | None = None, **changes: Any
    ) -> Self:
        """`with_cells`, for a chart or a report that has reshaped `frame`."""
        return self.with_cells(cells_of(frame), columns, **changes)

    @functools.cached_property
    def frame(self) -> pd.DataFrame:
        """The cells as a DataFrame with no `attrs`, for charts and reports."""
        import pandas as pd

        def keeping_none(cells: Cells) -> Cells | pd.Series[Any]:
            has_none = cells.dtype == object and any(each is None for each in cells)
            return pd.Series(cells, dtype=object) if has_none else cells  # or None would be NaN

        columns = {name: keeping_none(cells) for name, cells in self.cells.items()}
        return pd.DataFrame(columns, copy=False)

    def to_frame(self) -> pd.DataFrame:
        """A plain DataFrame, whose `attrs` let `as_result` rebuild this result."""
        frame = self.frame.copy(deep=False)
        # pandas copies attrs deeply at every step and writes them to Parquet as JSON, so they hold
        # only plain values, and the largest is one string.
        frame.attrs = {"kind": self.kind.value, "keys": list(self.keys), "summary": self.summary}
        optional = {
            "columns": json.dumps([*self.columns.items()], default=vars),
            "caveats": list(self.caveats),
            "check": self.check,
            "titles": dict(self.titles),
            "conventions": {name: list(each) for name, each in self.conventions.items()},
            "lacking": {name: list(each) for name, each in self.lacking.items()},
            "die_sizes": {name: list(map(str, each)) for name, each in self.die_sizes.items()},
            "point_name": self.point_name if self.point_name != "point" else "",
            "trials": self.trials,
            "target": self.target,
            "moves": json.dumps(self.moves) if self.moves else "",
            "map_notes": json.dumps(self.map_notes) if self.map_notes else "",
        }
        frame.attrs |= {name: value for name, value in optional.items() if value or value == 0}
        return frame


def make_result(
    kind: Kind,
    cells: Mapping[str, Any],
    *,
    keys: Iterable[str] = (),
    columns: Mapping[str, Column] | None = None,
    summary: str = "",
    caveats: Iterable[str] = (),
    check: Challenge | None = None,
    systems: Iterable[System] = (),
    target: float | None = None,
) -> AnalysisResult:
    """A result from its cells.

    Args:
        kind: Which question it answers.
        cells: Each column's values. With a `trials` column, the degrees and `hidden` are sampled.
        keys: The columns that identify a row. They hold labels, whatever they are called.
        columns: Descriptions of columns. Any other that is not a key is looked up in
            STANDARD_COLUMNS, or else holds labels.
        summary: What the table is, in words.
        caveats: Sentences to add to the summary. Empty ones are dropped.
        check: The one check that it is about.
        systems: The systems that its rows name.
        target: The chance that `solve` looked for.
    """
    keys, systems, caveats = tuple(keys), list(systems), tuple(filter(None, caveats))
    given = {key: label_column(key) for key in keys} | dict(columns or {})
    if systems and "system" not in (columns or {}):
        given["system"] = STANDARD_COLUMNS["system"]
    described = {
        name: given.get(name) or STANDARD_COLUMNS.get(name) or label_column(name) for name in cells
    }
    trials = int(cells["trials"][0]) if len(cells.get("trials", ())) else None
    if trials:
        for name in described.keys() & {*CHANCES, *(check.mean_figures if check else ())}:
            described[name] = replace(described[name], sampled=True)
    conventions = {system.name: supplied_degrees(system.check.notes) for system in systems}
    point_name, titles = "point", {system.name: system.title for system in systems}
    if check is not None:
        titles.setdefault(check.name, check.title)
        conventions[check.name] = supplied_degrees(check.notes_in_force)
        point_name = check.base_check.point_name
    by_game = {system.name: system.check.degree_words for system in systems}
    if check is not None or len(systems) == 1:
        words = by_game[systems[0].name] if check is None else check.named_degrees()
        for name in described.keys() & set(DEGREES) - set(keys):
            described[name] = degree_column(described[name], name, words, cells[name])
    if check is not None and not check.most_loot:
        for name, each in described.items():
            if each.unit is Unit.AVERAGE and "loot" in (name, each.interval_of):
                described[name] = replace(each, is_needless=True)
    if POINTS_SPENT in described:
        described[POINTS_SPENT] = Column(Unit.COST, f"{plural_of(point_name)} in all")
    return AnalysisResult(
        kind,
        as_arrays(cells),
        keys,
        described,
        subject=summary,
        caveats=caveats,
        check="" if check is None else check.name,
        titles=titles,
        conventions=conventions,
        lacking={
            name: absent
            for name, own in by_game.items()
            if (absent := [degree for degree in DEGREES if degree not in own])
        },
        unguarded=[each.name for each in systems if each.observer_parameter is None],
        die_sizes={each.name: roles for each in systems if (roles := _die_sizes(each))},
        point_name=point_name,
        trials=trials,
        target=target,
    )


def _die_sizes(system: System) -> list[str]:
    """The roles whose ratings are the size of a die in this game."""
    return [x.role for x in system.check.declared.values() if x.role and x.wording.is_a_die]


def joined(labels: Mapping[str, Any], figures: Mapping[str, Any]) -> dict[str, Any]:
    """Columns that are named after a user's parameters, and then our own."""
    figures = means_renamed(figures, labels)
    if clashes := labels.keys() & figures.keys():
        raise InputError(
            f"This table has its own column called {min(clashes)}: give the parameter another name."
        )
    return {**labels, **figures}


class Analysis(Protocol[P]):
    """A function that gives users a DataFrame. Its `result` gives our own code the typed result."""

    __name__: str

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> pd.DataFrame: ...

    @property
    def result(self) -> Callable[P, AnalysisResult]: ...


def analysis(function: Callable[P, AnalysisResult]) -> Analysis[P]:
    """Makes `function(...)` give a plain DataFrame, and `function.result(...)` the typed result."""

    checked = suggests_keywords(function)

    @functools.wraps(function)
    def public(*args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        return checked(*args, **kwargs).to_frame()

    signature = inspect.signature(function).replace(return_annotation="pandas.DataFrame")
    function.__qualname__ += ".result"  # which is where pickle can find it
    vars(public).update(result=function, __signature__=signature)
    return cast(Analysis[P], public)


def cells_of(frame: pd.DataFrame) -> dict[Any, Cells]:
    """A DataFrame's columns as arrays. Gaps are NaN among plain numbers, and None elsewhere."""
    cells = {}
    for name, column in frame.items():
        is_plain = isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf"
        cells[name] = column.to_numpy()
        if not is_plain:
            cells[name] = np.where(column.isna(), np.array(None), column.to_numpy(object))
    return cells
