"""A sweep of a contest, in which each side is built once for each of its own values.

That is right only if no part of the rule depends on both sides' values at once. It holds for the
built-in and declared games. A rule in Python may do anything, so it goes cell by cell unless its
class says `separate_sides = True`.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.homebrew.check import HomebrewCheck
from stealth_odds.checks.odds import CHANCES, chances
from stealth_odds.dice.contest import Contest
from stealth_odds.dice.exact import Exact
from stealth_odds.dice.exact.every_pair import settle_every_pair
from stealth_odds.dice.functions import is_ours
from stealth_odds.dice.grouping import Floats
from stealth_odds.dice.outcomes import DEGREES
from stealth_odds.errors import CANNOT_COMPUTE
from stealth_odds.progress import Update, progress

_CELLS_TO_SAVE = 30  # for each further grid: working one out costs as much as building so many
_MANY_CELLS = 4096  # of one side alone. So many throw the same dice that merging those pays

Axes = Mapping[str, Sequence[object]]
Cell = dict[str, object]
Part = Callable[[Contest], object]  # what is equal in contests that share one side


class _NotApartError(Exception):
    """The cells are not contests whose sides each keep to their own parameters."""


def chances_side_by_side(check: Challenge, axes: Axes) -> Floats | None:
    """A row of CHANCES for each cell, or None if the sweep must go cell by cell.

    That includes a sweep with a cell that is refused, since only that way names the cell.
    """
    sneaks_own, observers_own = _parameters_by_side(check)
    ours = {name: axes[name] for name in axes if name in sneaks_own}
    theirs = {name: axes[name] for name in axes if name in observers_own}
    others = {name: axes[name] for name in axes if name not in ours | theirs}
    rows, columns, grids = (math.prod(map(len, each.values())) for each in (ours, theirs, others))
    saved = grids * (rows * columns - rows - columns)
    if saved <= _CELLS_TO_SAVE * (grids - 1) and rows * columns < _MANY_CELLS:
        return None
    engine, tables = Exact(), []
    try:
        with progress("Working out odds", grids * (rows + columns)) as advance:
            for fixed in _cells(others):
                tables.append(_grid(check, fixed, ours, theirs, engine, advance))
    except (_NotApartError, *CANNOT_COMPUTE):
        return None
    names = [*others, *ours, *theirs]
    found = chances(np.concatenate(tables)).reshape(*(len(axes[name]) for name in names), -1)
    return found.transpose(*map(names.index, axes), -1).reshape(-1, len(CHANCES))


def _parameters_by_side(check: Challenge) -> tuple[set[str], set[str]]:
    """Those that bear only on the sneak's roll and its reading, and those only on observers'."""
    kind = type(check)  # a subclass must say so again, since it may have changed the rule
    if not (check.in_scenes and (is_ours(kind) or vars(kind).get("separate_sides"))):
        return set(), set()
    roles = {name: each.role for name, each in check.parameters.items() if each.role}
    ours = {name for name, role in roles.items() if role.helps_sneak}
    own = check.own_parameters_by_side() if isinstance(check, HomebrewCheck) else (set(), set())
    return ours | own[0], roles.keys() - ours | own[1]


def _cells(axes: Axes) -> Iterator[Cell]:
    return (dict(zip(axes, cell, strict=True)) for cell in product(*axes.values()))


def _grid(
    check: Challenge, fixed: Cell, ours: Axes, theirs: Axes, engine: Exact, advance: Update
) -> Floats:
    """Four degrees' weights for each cell, from the contests of the first column and first row."""
    first = fixed | {name: values[0] for name, values in {**ours, **theirs}.items()}

    def along(axes: Axes, own: Part, other: Part) -> tuple[list[Contest], list[int]]:
        """One side's distinct contests, and which of them each of its cells has."""
        found: dict[object, tuple[int, Contest]] = {}
        places, others = [], set()
        for cell in _cells(axes):
            contest = _contest(check, first | cell)
            places.append(found.setdefault(own(contest), (len(found), contest))[0])
            others.add(other(contest))
            if len(others) > 1:
                raise _NotApartError
            advance(1)
        return [contest for _, contest in found.values()], places

    sneaks, rows = along(ours, _sneaks_part, _observers_part)
    observers, columns = along(theirs, _observers_part, _sneaks_part)
    last = _contest(check, first | {name: each[-1] for name, each in {**ours, **theirs}.items()})
    expected = _sneaks_part(sneaks[rows[-1]]), _observers_part(observers[columns[-1]])
    if (_sneaks_part(last), _observers_part(last)) != expected:
        raise _NotApartError
    table = settle_every_pair(sneaks, observers, engine)
    return table.take(rows, axis=0).take(columns, axis=1).reshape(-1, len(DEGREES))


def _contest(check: Challenge, values: Cell) -> Contest:
    changed = check.with_values(values)
    roll = changed.roll_for_degrees()
    if not isinstance(roll, Contest) or changed.degrees_that_apply() != DEGREES:
        raise _NotApartError
    return roll


def _sneaks_part(contest: Contest) -> object:
    return id(contest.sneak), contest.rules(), contest.roll_off and id(contest.roll_off[0])


def _observers_part(contest: Contest) -> object:
    return *map(id, contest.observers), *map(id, contest.roll_off[1] if contest.roll_off else ())
