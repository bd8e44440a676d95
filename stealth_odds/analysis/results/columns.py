"""What a column of a result holds: its unit, its heading, and whether it was sampled."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.odds import CHANCES
from stealth_odds.checks.parameters import Parameter, Role
from stealth_odds.checks.wording import Wording, counted
from stealth_odds.words import plural, plural_of, spaced

Cells = NDArray[Any]  # one column's values, a row each

EXTRA_GUARDS = (1, 2, 3)  # how many guards `convert` adds, to see whether its matches hold
POINTS_SPENT = "points_spent"  # a method of every check, so no parameter can have this name
MEANS = ("loot", "rolls")  # the `mean_figures` that a challenge may have
WORTH = "worth"  # the mean of a heist's loot, or of minus its stake if the crew is caught
CHANCE_OF = {
    "hidden": "staying hidden",
    "exceptional": "an exceptional success",
    "success": "a success",
    "failure": "a failure",
    "dramatic_failure": "a dramatic failure",
}


class Unit(StrEnum):
    """What the cells of a column are."""

    LABEL = "label"  # a parameter's value, or anything else that says which row this is
    SYSTEM = "system"  # a system's name, which is shown as its title
    RATING = "rating"  # the ratings that a row's labels stand for
    CHANCE = "chance"  # from 0 to 1
    POINTS = "points"  # a gain or a loss, in percentage points
    GAP = "gap"  # a distance in percentage points, which has no sign
    COST = "cost"  # the game's own points, such as fate points
    AVERAGE = "average"  # a mean over all runs, as of the loot or of the game's points spent
    GAIN = "gain"  # a change in such a mean
    CHECKS = "checks"  # a number of checks in a row, which is infinite for "never"
    TRIALS = "trials"
    P_VALUE = "p_value"
    NUMBER = "number"  # a figure of no known unit
    PROSE = "prose"  # sentences, whose wording may change from release to release

    @property
    def is_label(self) -> bool:
        """Whether such a column can tell rows apart."""
        return self in (Unit.LABEL, Unit.SYSTEM)

    @property
    def is_points(self) -> bool:
        """Whether such a column is in percentage points."""
        return self in (Unit.POINTS, Unit.GAP)


@dataclass(frozen=True)
class Column:
    """One column of a result."""

    unit: Unit
    heading: str
    role: Role | None = None  # for a parameter's values, the role of that parameter
    sampled: bool = False
    interval_of: str = ""  # for one end of a 95% interval, the column that the interval is around
    wording: Wording | None = None  # how its values read, where they are not plain as they stand
    is_needless: bool = False  # whether a reader's table leaves it out, as loot where there is none
    games_word: str = ""  # for the chance of an outcome or a mark, what its game calls that
    part_of: str = ""  # whose colours it takes: for one of a degree's several outcomes, that degree


def label_column(name: object) -> Column:
    """A column of labels, headed by its name."""
    return Column(Unit.LABEL, spaced(name))


def parameter_column(parameter: Parameter, check: Challenge | None = None) -> Column:
    """A column of one parameter's values. A heist's points go by the game's word for them."""
    if check is not None and check.stage_checks and parameter.name == "points":
        each = " each" if isinstance(check.value_of("points"), Mapping) else ""
        heading = points_heading(check.point_name) + each
        return worded_column(Wording(heading, counted(check.point_name) + each))
    role = None if parameter.instead_of else parameter.role  # its values are not ratings
    return worded_column(parameter.wording, role)


def translated_column(
    heading: str, words: Iterable[tuple[str, str]], unit: Unit = Unit.LABEL
) -> Column:
    """A column that holds identifiers, from pairs of each with its plain words."""
    return worded_column(Wording(heading, "{}", dict(words)), unit=unit)


def worded_column(wording: Wording, role: Role | None = None, unit: Unit = Unit.LABEL) -> Column:
    """A column whose heading and values read as a wording has them."""
    return Column(unit, wording.heading, role, wording=wording)


def chance_of(name: str) -> str:
    """What a column is the chance of: "the chance of staying hidden". Or "the mean loot"."""
    if name in (*MEANS, WORTH):
        return "the mean number of rolls" if name == "rolls" else f"the mean {name}"
    return f"the chance of {CHANCE_OF[name]}" if name in CHANCE_OF else spaced(name)


def points_heading(point_name: str) -> str:
    """What to call a heist's points, so that nobody takes them for percentage points."""
    return "points to spend" if point_name == "point" else plural_of(point_name)


def degree_column(column: Column, name: str, words: Mapping[str, str], cells: Any) -> Column:
    """A degree's column under its game's word. One that the game lacks is needless."""
    if name not in words:
        return replace(column, is_needless=not any(cells))
    is_ours = words[name] == spaced(name)
    return column if is_ours else replace(column, heading=words[name], games_word=words[name])


def is_number(value: Any) -> bool:
    """Whether a cell holds a number, and not a truth value or NaN."""
    return isinstance(value, Real) and not isinstance(value, bool) and value == value


def is_gap(value: object) -> bool:
    """Whether a cell is empty: None in our results, or NaN in a user's DataFrame."""
    return value is None or (isinstance(value, float) and value != value)


def highest_rating(cell: Any) -> Any:
    """A target tests a list of ratings by its highest. Any other cell is tested as it is."""
    is_ratings = isinstance(cell, tuple | list) and {type(each) for each in cell} == {int}
    return max(cell) if is_ratings else cell


def as_column(values: Any) -> Any:
    """Values as an array that keeps tuples whole and mixed types apart."""
    if {type(value) for value in values} in ({int}, {float}, {bool}):
        return np.array(values)
    return np.fromiter(values, object, len(values))


def as_arrays(cells: Mapping[Any, Cells | Sequence[object]]) -> dict[Any, Cells]:
    """Each column as an array. A list that holds only numbers becomes one of a single type."""

    def as_array(values: Sequence[object]) -> Cells:
        all_numbers = all(isinstance(each, int | float | np.number | np.bool_) for each in values)
        return np.array(values) if all_numbers else as_column(values)

    return {
        name: values if isinstance(values, np.ndarray) else as_array(values)
        for name, values in cells.items()
    }


def with_gaps(numbers: Any) -> Any:
    """An array of figures, with None in place of each NaN: such a cell does not apply."""
    gaps = np.isnan(numbers)
    return np.where(gaps, np.array(None), numbers) if gaps.any() else numbers


def means_renamed(figures: Mapping[str, Any], taken: Container[str]) -> dict[str, Any]:
    """Our columns, with `mean_loot` for `loot` where a user has a column of that name."""
    return {f"mean_{x}" if x in MEANS and x in taken else x: figures[x] for x in figures}


def guards_column(extra: int) -> str:
    """The name of `convert`'s column for the error with so many more guards."""
    return f"guards_plus_{extra}_points"


# The columns that analyses work out. A key is never looked up here, so it may have any name.
STANDARD_COLUMNS: dict[str, Column] = {
    **{
        name: Column(Unit.CHANCE, spaced(name))
        for name in (*CHANCES, "before", "chance", "exact", "exactly", "at_least", "at_most")
    },
    **{
        f"{name}_{end}": Column(Unit.CHANCE, f"{spaced(name)} {end}", interval_of=name)
        for name in CHANCES
        for end in ("low", "high")
    },
    **{name: Column(Unit.AVERAGE, f"mean {name}") for name in (*MEANS, WORTH)},
    **{f"mean_{name}": Column(Unit.AVERAGE, f"mean {name}") for name in MEANS},
    **{f"{name}_change": Column(Unit.GAIN, f"change in {name}") for name in (*MEANS, WORTH)},
    **{
        f"{name}_{end}": Column(Unit.AVERAGE, f"mean {name} {end}", interval_of=name)
        for name in MEANS
        for end in ("low", "high")
    },
    "trials": Column(Unit.TRIALS, "trials"),
    POINTS_SPENT: Column(Unit.COST, "points spent"),
    # compare
    "system": Column(Unit.SYSTEM, "system"),
    "skill_rating": Column(Unit.RATING, "sneak's rating", Role.SNEAK),
    "observer_rating": Column(Unit.RATING, "guard's rating", Role.OBSERVERS),
    # levers, worth and rulings
    "points": Column(Unit.POINTS, "change (percentage points)"),
    "degree_points": Column(Unit.GAP, "most that any outcome changes (percentage points)"),
    "loot_before": Column(Unit.AVERAGE, "loot before"),
    "reason": Column(Unit.PROSE, "reason"),
    # convert
    "error_points": Column(Unit.POINTS, "error (percentage points)"),
    **{
        guards_column(extra): Column(
            Unit.POINTS, f"error with {plural(extra, 'more guard')} (percentage points)"
        )
        for extra in EXTRA_GUARDS
    },
    # anomalies
    "start_hidden": Column(Unit.CHANCE, "hidden at start"),
    "end_hidden": Column(Unit.CHANCE, "hidden at end"),
    "start_loot": Column(Unit.AVERAGE, "loot at start"),
    "end_loot": Column(Unit.AVERAGE, "loot at end"),
    "finding": Column(Unit.PROSE, "finding"),
    # profile
    "even_match": Column(Unit.CHANCE, "hidden in an even match"),
    "underdog": Column(Unit.CHANCE, "hidden as the underdog"),
    "favourite": Column(Unit.CHANCE, "hidden as the favourite"),
    "plus_one_points": Column(Unit.POINTS, "+1 to the rating (percentage points)"),
    "second_sneak_points": Column(Unit.POINTS, "a second sneak (percentage points)"),
    "second_guard_points": Column(Unit.POINTS, "a second guard (percentage points)"),
    "checks_until_unlikely": Column(Unit.CHECKS, "checks until hiding is unlikely"),
    "favourite_checks_until_unlikely": Column(
        Unit.CHECKS, "favourite's checks until hiding is unlikely"
    ),
    # plan and weak_links
    "advice": Column(Unit.PROSE, "advice"),
    "if_never_seen": Column(Unit.CHANCE, "crew hidden if never seen"),
    # cross_check
    "sampled": Column(Unit.CHANCE, "sampled", sampled=True),
    "low": Column(Unit.CHANCE, "low", interval_of="sampled"),
    "high": Column(Unit.CHANCE, "high", interval_of="sampled"),
    "p_value": Column(Unit.P_VALUE, "p-value"),
    # stages, routes and weak_links
    "reached": Column(Unit.CHANCE, "reached"),
    "caught": Column(Unit.CHANCE, "caught here"),
    "average_spent": Column(Unit.AVERAGE, "average points spent"),
    "escapes": Column(Unit.CHANCE, "escapes this way"),
    "noticed": Column(Unit.CHANCE, "noticed on one roll"),
}
