"""A result's values, marks and targets, in words."""

from typing import Any

import numpy as np

from stealth_odds.analysis.results.columns import Unit, highest_rating, is_gap
from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.analysis.tuning.goals import with_slack
from stealth_odds.checks.crew import Crew
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.wording import Wording
from stealth_odds.words import plural, range_in_words


def label(result: AnalysisResult, column: Any, value: Any) -> str:
    """One of a column's values as people read it. A system goes by its title."""
    if isinstance(value, Crew):
        return str(value)
    if isinstance(value, tuple | list):
        if result.columns[column].role is Role.PARTY and len(value) == 1:
            # "party 4" would be read as four members
            return f"one sneak, rated {label(result, column, value[0])}"
        return ", ".join(label(result, column, each) for each in value) or "none"
    if isinstance(value, np.generic):
        value = value.item()
    if result.unit(column) is Unit.SYSTEM:
        return str(result.titles.get(value, value))
    return wording(result, column).value(None if is_gap(value) else value)


def describe(result: AnalysisResult, column: Any, value: Any) -> str:
    """One of a column's values in words that need no heading: "a guard rated 5", "4 legs"."""
    if isinstance(value, Crew):
        return f"a crew of {value}"
    if result.unit(column) is Unit.SYSTEM:
        return label(result, column, value)
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str) and not result.columns[column].wording:
        return f"{wording(result, column).label}: {value}"  # a user's own text may be any phrase
    return wording(result, column).describe(None if is_gap(value) else value)


def wording(result: AnalysisResult, column: Any) -> Wording:
    """How a column and its values read. One that declares nothing goes by its heading."""
    return result.columns[column].wording or Wording(result.heading(column))


def sampling_note(result: AnalysisResult) -> str:
    """How a result's chances were sampled, or nothing if they are all exact."""
    if not result.sampled:
        return ""
    counts = _numbers_in(result, Unit.TRIALS)
    if not counts and result.trials:
        counts = [result.trials]
    if not counts:
        return "Sampled"
    ends = sorted({min(counts), max(counts)})
    return f"Sampled from {' to '.join(f'{end:,.0f}' for end in ends)} trials"


def costs(result: AnalysisResult) -> list[str]:
    """What each row costs in the game's own points, as in "36 fate points", if any row says."""
    names = result.names(Unit.COST)
    if not names:
        return []
    spent = result.values(names[0])
    return [
        "" if is_gap(each) or not each else plural(int(each), result.point_name) for each in spent
    ]


def cost_note(result: AnalysisResult) -> str:
    """The least and the most that the rows cost in the game's own points, if any row says."""
    spent = _numbers_in(result, Unit.COST)
    if not spent:
        return ""
    least = f"{min(spent):,} to " if min(spent) < max(spent) else ""
    return f"This costs {least}{plural(max(spent), result.point_name)} in all"


def _numbers_in(result: AnalysisResult, unit: Unit) -> list[int]:
    cells = (each for name in result.names(unit) for each in result.values(name))
    return [int(each) for each in cells if not is_gap(each)]


def target_in_words(result: AnalysisResult, column: str) -> str:
    """A column's target: "40% to 90%"."""
    return range_in_words(*result.wanted[column], is_chance=result.unit(column) is Unit.CHANCE)


def missed_rows(result: AnalysisResult, column: str) -> Any:
    """For each row, whether its figure is outside the column's target."""
    ends = result.wanted.get(column, (-np.inf, np.inf))
    low, high = with_slack(*ends, is_chance=result.unit(column) is Unit.CHANCE)
    values = np.array(list(map(highest_rating, result.values(column))), float)
    return (values < low) | (values > high)


def missed_targets(result: AnalysisResult) -> dict[str, str]:
    """Each column that misses its target on some row, and that target in words."""
    return {
        name: f"{result.heading(name)} from {target_in_words(result, name)}"
        for name in result.wanted
        if name in result.columns and missed_rows(result, name).any()
    }
