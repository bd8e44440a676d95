"""The smallest change to the rules that meets some goals."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np

from stealth_odds import limits
from stealth_odds.analysis.evaluation.probes import Skipped
from stealth_odds.analysis.results.columns import POINTS_SPENT, Column, Unit, as_column
from stealth_odds.analysis.results.result import AnalysisResult, Kind, analysis, make_result
from stealth_odds.analysis.tuning.goals import Goal, read_goals
from stealth_odds.analysis.tuning.rule_changes import (
    Tunable,
    named_tunables,
    require_places,
)
from stealth_odds.analysis.tuning.search import (
    Combination,
    Search,
    SearchResult,
    require_searchable,
)
from stealth_odds.analysis.tuning.small_changes import small_tunables
from stealth_odds.analysis.varying.axes import parameter_axis
from stealth_odds.dice.roll import require_int
from stealth_odds.errors import InputError
from stealth_odds.words import at_most, brief, listing, plural, plural_of

SUGGESTED_CHANGES = 2  # at a time, when no parameter is named

_CHANGES = "changes"  # an attribute of every check, so no parameter can have this name
_MOST_GOALS_NAMED = 4


@analysis
def tune(
    goals: Mapping[Any, Sequence[Any]],
    over: Mapping[str, Any] | None = None,
    *,
    most_changes: int | None = None,
    executor: Executor | None = None,
) -> AnalysisResult:
    """What is the smallest change to the rules that meets every goal?

    A change applies to each goal's check, scene or heist that has that parameter. Leaving a
    parameter alone is always tried, and a combination that the rules forbid is skipped.

    Args:
        goals: For each goal's name, `(check, low, high)`: the range for its chance of staying
            hidden. A fourth item names a degree, or a heist's `loot` or `rolls`, to follow instead.
        over: The values to try for each parameter. By default, every other ruling, choice and
            switch, each number one or two steps up or down, and each stage's guards. Rules then
            come before circumstances, and pairs are tried only if no one rule is enough.
        most_changes: How many parameters may change at once. By default 2, or with `over` all.
        executor: Where to work out the odds, such as a process pool or a Dask cluster.

    Returns:
        A DataFrame with a row for each combination that meets every goal: the parameters' values,
        each goal's chance, and the number of `changes`. The fewest changes come first, then the
        smallest steps, then the most room within the goals. If nothing fits there are no rows,
        and `attrs["summary"]` names the nearest misses.

    Example:
        >>> rogue = so.dnd5e.Stealth(skill=7, observers=[3, 2])
        >>> crew = {"rogue": 7, "bard": 3, "cleric": 2, "fighter": dict(skill=0, disadvantage=True)}
        >>> goals = {"crew": (so.Scene(rogue, party=crew), 0.50, 0.65), "alone": (rogue, 0, 0.90)}
        >>> over = {"group": ["all", "majority", "half"], "ties": ["sneak", "observer"]}
        >>> so.tune(goals, over).round(3)
          group      ties   crew  alone  changes
        0  half  observer  0.617    0.7        2
    """
    read = read_goals(goals)
    if over is None:
        tunables = small_tunables(read)
        most = read_most_changes(most_changes, SUGGESTED_CHANGES)
    else:
        if not isinstance(over, Mapping):
            raise InputError(
                'over gives the values to try for each parameter, as in {"modifier": [-1, 1]}, '
                f"not {brief(over)}."
            )
        most = read_most_changes(most_changes, len(over))
        axes = {
            name: parameter_axis(require_places(read, name)[0].parameter, values)
            for name, values in over.items()
        }
        # Reading each value takes time, so a search that is far too large is refused first.
        require_searchable([len(values) - 1 for values in axes.values()], most, len(read))
        tunables = named_tunables(read, axes)
    search = Search(read, tunables, most, suggested=over is None, executor=executor)
    return _result(search, search.run())


def read_most_changes(given: int | None, default: int) -> int:
    """How many parameters may change at once."""
    return default if given is None else require_int(given, "most_changes", 1, limits.RATING)


def cost_in_words(search: Search, combination: Combination) -> str:
    """The most that any goal's check pays after some changes, if they alter what one pays."""
    costs = _costs(search, [combination])
    return f"{plural(costs[0], _point_name(search.goals))} in all" if costs else ""


def skipped_in_words(skipped: Iterable[Skipped]) -> str:
    """A sentence on the combinations that have no odds, or nothing if there are none."""
    distinct = list({each.what: each for each in skipped}.values())
    if not distinct:
        return ""
    first = f"Skipped {distinct[0].what}: {distinct[0].why.removesuffix('.')}."
    if len(distinct) == 1:
        return first
    return f"{first} Skipped {len(distinct) - 1:,} more that are forbidden or cannot be worked out."


def _result(search: Search, searched: SearchResult) -> AnalysisResult:
    fits = searched.fits
    changed = {change.name for fit in fits for change in fit.changes}
    shown = [each for each in search.tunables if each.name in changed or not search.suggested]
    cells = {each.name: as_column([_value(each, fit) for fit in fits]) for each in shown}
    columns = {
        each.name: Column(Unit.LABEL, each.wording.heading, wording=each.wording) for each in shown
    }
    for index, goal in enumerate(search.goals):
        name = goal.name
        while name in (*cells, _CHANGES, POINTS_SPENT):
            name = f"{name} ({goal.chance})"
        cells[name] = np.array([fit.chances[index] for fit in fits], float)
        columns[name] = Column(Unit.CHANCE if goal.is_chance else Unit.AVERAGE, name)
        if search.loot(index, searched.now) is not None:
            beside = f"{name}: mean loot"
            cells[beside] = np.array([search.loot(index, fit) for fit in fits], float)
            columns[beside] = Column(Unit.AVERAGE, beside)
    cells[_CHANGES] = np.array([len(fit.changes) for fit in fits], int)
    columns[_CHANGES] = Column(Unit.NUMBER, _CHANGES)
    point_name = _point_name(search.goals)
    if costs := _costs(search, fits):
        cells[POINTS_SPENT] = np.array(costs)
        columns[POINTS_SPENT] = Column(Unit.COST, f"{plural_of(point_name)} in all")
    # The cells are added afterwards, so that a goal called "trials" is not taken for our column.
    empty = make_result(
        Kind.TUNE,
        {},
        summary=_summary(search, searched),
        caveats=[skipped_in_words(searched.skipped)],
    )
    keys = [each.name for each in shown]
    return empty.with_cells(cells, columns, keys=keys, point_name=point_name)


def _value(tunable: Tunable, fit: Combination) -> Any:
    return next((each.value for each in fit.changes if each.name == tunable.name), tunable.now)


def _costs(search: Search, combinations: list[Combination]) -> list[int]:
    """For each combination, the most points that any goal spends. Empty if none alters a cost."""
    goals = search.goals
    priced = [index for index, goal in enumerate(goals) if _has_prices(goal)]
    now = [goals[index].check.points_spent() for index in priced]
    spent = [
        [search.build(goals, index, each.changes).points_spent() for index in priced]
        for each in combinations
    ]
    return [max(row) for row in spent] if any(row != now for row in spent) else []


def _has_prices(goal: Goal) -> bool:
    return any(parameter.prices for parameter in goal.check.parameters.values())


def _point_name(goals: Sequence[Goal]) -> str:
    names = {goal.check.base_check.point_name for goal in goals if _has_prices(goal)}
    return names.pop() if len(names) == 1 else "point"


def _summary(search: Search, searched: SearchResult) -> str:
    goals, tried = search.goals, plural(searched.tried, "combination")
    wanted = at_most(_MOST_GOALS_NAMED, [f"{goal.name} {goal.wanted}" for goal in goals])
    sentences = [f"The {'goal is' if len(goals) == 1 else 'goals are'} {listing(wanted)}."]
    if not searched.fits:
        misses = "; ".join(_miss_in_words(search, each) for each in searched.nearest)
        sentences.append(f"Nothing meets every goal, out of {tried}. The nearest: {misses}.")
    elif not searched.fits[0].changes:
        sentences.append("The rules as they stand meet every goal.")
    else:
        sentences.append(f"The rules as they stand give {_missed(search, searched.now)}.")
        sentences.append(f"Out of {tried}, the smallest that fits is {searched.fits[0]}.")
    return " ".join(sentences)


def _miss_in_words(search: Search, miss: Combination) -> str:
    cost = cost_in_words(search, miss)
    return f"{miss} ({_missed(search, miss)}{', for ' + cost if cost else ''})"


def _missed(search: Search, combination: Combination) -> str:
    """The chances that a combination leaves outside their goals."""
    missed = [
        f"{goal.name} {search.text(index, combination)}"
        for index, goal in enumerate(search.goals)
        if goal.distance_outside(combination.chances[index])
    ]
    return listing(at_most(_MOST_GOALS_NAMED, missed))
